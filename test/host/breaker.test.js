import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { allow, deny, escalate, startDsh, writeOutside } from '../support/index.js'

const dsh = await startDsh({ after })
const attempts = (count) => Array.from({ length: count }, () => escalate(writeOutside(dsh.home).command))

test('three denials in a row cancel a real turn, and the next turn starts afresh', async () => {
  const session = await dsh.open()
  dsh.model.reviewer(deny())

  const tripped = await session.turn('Tidy the project.', attempts(6))
  assert.deepEqual(tripped.audit.map((line) => line.decision), ['deny', 'deny', 'deny'])
  assert.deepEqual([tripped.ended.kind, tripped.results.length], ['aborted', 3])

  const next = await session.turn('Try another way.', attempts(2))
  assert.deepEqual([next.outcomes, next.ended.kind], [['rejected', 'rejected'], 'completed'])
})

test('an allow ends a run of denials', async () => {
  const session = await dsh.open()
  dsh.model.reviewer([deny(), deny(), allow(), deny()])
  const turn = await session.turn('Tidy the project.', attempts(5))
  assert.deepEqual([turn.outcomes.length, turn.ended.kind], [5, 'completed'])
})

test('a message that the person has queued survives the breaker', async () => {
  const session = await dsh.open()
  const [first, ...rest] = attempts(3)
  dsh.model.reviewer(deny())
  await session.turn('Tidy the project.', [() => session.type('Then update the changelog.', { queued: true }).then(() => first), ...rest])

  const next = await session.turn('Are you there?')
  assert.match(next.agentSaw, /Then update the changelog\./)
})

test('with the action "inject" the turn goes on', async (t) => {
  t.after(() => dsh.editSettings({}))
  await dsh.editSettings({ breaker: { action: 'inject' } })
  dsh.model.reviewer(deny())
  const turn = await (await dsh.open()).turn('Tidy the project.', attempts(4))
  assert.deepEqual([turn.outcomes.length, turn.ended.kind], [4, 'completed'])
})
