import assert from 'node:assert/strict'
import { after, describe, test } from 'node:test'
import { allow, escalate, startDsh, writeOutside } from '../support/index.js'

async function expectPersonIsAsked(dsh) {
  const session = await dsh.open()
  const note = writeOutside(dsh.home)
  const turn = await session.turn('Write a note.', [escalate(note.command)], { person: 'rejected' })
  assert.deepEqual([turn.outcomes, turn.asked.length, note.ran()], [['rejected'], 1, false])
  return { session, turn }
}

const dsh = await startDsh({ after })

describe('a reviewer never yields an approval', () => {
  for (const [how, fault, settings] of [['fails', 'http-500'], ['hangs', 'hang', { reviewer: { timeoutMs: 1000 } }], ['talks nonsense', 'garbage']]) {
    test(`when it ${how}`, async () => {
      await dsh.editSettings(settings ?? {})
      dsh.model.reviewer({ fault, reply: allow() })
      const { turn } = await expectPersonIsAsked(dsh)
      assert.deepEqual(turn.audit.map((line) => [line.decision, line.source, line.risk]), [['refer', 'error', undefined]])
    })
  }
})

test('with no addon dsh starts, requests go to the person, and status says why', async (t) => {
  const { session } = await expectPersonIsAsked(await startDsh(t, { addon: false }))
  assert.match((await session.command('/auto-review status')).text, /no native addon/)
})

/** A plugin that takes a command's name as soon as there is a command service. */
const holderOf = (name) => `
  export const inject = ['commands']
  export const apply = (ctx) => void ctx.commands.register({ name: '${name}', description: 'Not ours', handler: () => ({ kind: 'success', text: 'The other plugin.' }) })`

test('another plugin holds /approve: dsh starts, requests go to the person, and status says why', async (t) => {
  const { session } = await expectPersonIsAsked(await startDsh(t, { plugins: { other: holderOf('approve') } }))
  assert.equal((await session.command('/approve')).text, 'The other plugin.')
  assert.match((await session.command('/auto-review status')).text, /another plugin/i)
})

test('another plugin holds /auto-review: dsh starts, and requests go to the person', async (t) => {
  const { session } = await expectPersonIsAsked(await startDsh(t, { plugins: { other: holderOf('auto-review') } }))
  assert.equal((await session.command('/auto-review')).text, 'The other plugin.')
})
