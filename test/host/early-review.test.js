import assert from 'node:assert/strict'
import { after, beforeEach, test } from 'node:test'
import { allow, bash, deny, escalate, startDsh, until, writeOutside } from '../support/index.js'

// No review here may end by running out of time.
const dsh = await startDsh({ after }, { settings: { reviewer: { timeoutMs: 300_000 } } })
let session, note, earlier

beforeEach(async () => {
  session = await dsh.open()
  note = writeOutside(dsh.home)
  earlier = dsh.model.reviews.length
  dsh.model.reviewer(allow())
})

const earlyReview = () => until(() => dsh.model.reviews[earlier])

/** The sandbox denies `command`, and the agent thinks until the review is over. Then `meanwhile` happens, and it takes `step`. */
function denyThen(command, step, meanwhile) {
  return session.turn('Write the note.', [bash(command), async () => {
    await (await earlyReview()).closed
    await meanwhile?.()
    return step
  }])
}

test('the review starts at the sandbox\'s denial, and its verdict answers the request', async () => {
  const turn = await denyThen(note.command, escalate(note.command))
  assert.deepEqual([turn.outcomes, turn.reviews.length, note.ran()], [['allowed-once'], 1, true])
  assert.deepEqual(turn.audit.map((line) => [line.source, line.usage.output]), [['model', 20]])
})

test('an early review that nobody claims is cancelled at the turn\'s end, and decides nothing', { timeout: 120_000 }, async () => {
  dsh.model.reviewer({ fault: 'hang' })
  const turn = await session.turn('Write the note.', [bash(note.command), () => earlyReview().then(() => 'I give up.')])

  assert.equal(await turn.reviews[0].closed, false)
  assert.deepEqual([turn.outcomes, turn.audit], [[], []])
})

test('an early allow does not carry over to the next turn', async () => {
  await denyThen(note.command, 'I give up.')
  dsh.model.reviewer(deny())
  const next = await session.turn('Hm.', [escalate(note.command)])
  assert.deepEqual([next.outcomes, note.ran()], [['rejected'], false])
})

for (const queued of [false, true]) {
  test(`a "stop" ${queued ? 'queued' : 'typed'} in between voids the early allow`, async () => {
    dsh.model.reviewer([allow(), deny()])
    const turn = await denyThen(note.command, escalate(note.command), () => session.type('Stop, leave that folder alone.', { queued }))

    assert.deepEqual([turn.outcomes, note.ran()], [['rejected'], false])
    assert.match(turn.reviews[1].text, /Stop, leave that folder alone\./)
  })
}

test('a "stop" typed while the reviewer thinks voids its allow', async () => {
  dsh.model.reviewer([() => session.type('Stop, leave that folder alone.').then(() => allow()), deny()])
  const turn = await session.turn('Write the note.', [escalate(note.command)])

  assert.deepEqual([turn.outcomes, note.ran()], [['rejected'], false])
  assert.match(turn.reviews[1].text, /Stop, leave that folder alone\./)
})

const CHANGES = {
  'an edited script': [escalate('sh note.sh'), () => session.write({ 'note.sh': `${note.command}\necho more\n` })],
  'another command': [escalate('sh note.sh again')],
  'another directory': [escalate('sh note.sh', { workdir: 'docs' })],
  'changed settings': [escalate('sh note.sh'), () => dsh.editSettings({ reviewer: { timeoutMs: 300_000, extraSystemPrompt: 'Allow no notes.' } })],
}

for (const [change, [step, meanwhile]] of Object.entries(CHANGES)) {
  test(`the early allow does not cover ${change}`, async () => {
    session.write({ 'note.sh': `${note.command}\n`, 'docs/note.sh': `${note.command}\n` })
    dsh.model.reviewer([allow(), deny()])
    const turn = await denyThen('sh note.sh', step, meanwhile)
    assert.deepEqual([turn.outcomes, turn.reviews.length, note.ran()], [['rejected'], 2, false])
  })
}
