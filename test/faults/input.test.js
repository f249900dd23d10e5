// Input that is built to exhaust or confuse is answered, under a memory cap, and never approved without the reviewer.
// These requests are only replayed: nothing here runs.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { after, describe, before, test } from 'node:test'
import { call, deny, escalate, startDsh } from '../support/index.js'
import { ROUTINE, limit, settingsFor } from './scene.js'

const HEADROOM = 768 << 20
/** Not a measure of speed: past this, the host would call the request cancelled. */
const PATIENCE_MS = 30_000

// That plugin of the host's overflows its own stack on deep arguments, once the decision has been made.
const dsh = await startDsh({ after }, { rows: [{ id: 'repeat-tool-reminder', disabled: true }] })
dsh.model.reviewer(deny())

const nested = (open, core, close, depth = 10_000) => open.repeat(depth) + core + close.repeat(depth)
const raw = (members) => call('bash', `{"sandbox_permissions":"danger-full-access","justification":"Needed.",${members}}`)
const pwsh = (command) => ({ ...escalate(command), tool: 'pwsh' })

const INPUTS = {
  'substitutions 10,000 deep': escalate(nested('echo $(', 'ls', ')')),
  'subshells 10,000 deep': escalate(nested('( ', 'ls', ' )')),
  'conditions 10,000 deep': escalate(nested('if ls; then ', 'ls', '; fi')),
  'parameters 10,000 deep': escalate(`ls ${nested('${a:-', 'x', '}')}`),
  '10,000 wrappers': escalate(`${'env '.repeat(10_000)}ls`),
  '10,000 brackets left open': escalate('('.repeat(10_000)),
  'PowerShell 10,000 deep': pwsh(nested('$(', 'ls', ')')),
  'Python 10,000 deep': escalate(`python3 -c '${nested('(', '1', ')')}'`),
  'JavaScript 10,000 deep': escalate(`node -e '${nested('[', '1', ']')}'`),
  'arguments 10,000 deep': raw(`"command":"ls","description":${nested('[', '1', ']')}`),
  'a 1 MB pipeline': escalate(`${'cat | '.repeat(175_000)}ls`),
  'a brace explosion': escalate(`ls ${'{a,b}'.repeat(60)}`),
  'a range explosion': escalate('ls {1..999999999}{1..999999999}'),
  'a glob explosion': escalate(`cat ${'/*/..'.repeat(20)}/*`),
  'a variable that doubles': escalate(`a=xx; ${'a=$a$a; '.repeat(60)}ls $a`),
  'a NUL in the command': escalate('ls \0; report-tool'),
  'a NUL in the directory': escalate('ls', { workdir: '.\0/..' }),
  'a lone surrogate in the command': escalate('ls \uD800'),
  'a lone surrogate in the person\'s words': { user: 'Go on \uDC00', ...escalate('report-tool') },
  'a command that is no text': escalate(['ls']),
}

/** These cannot ask to escalate, so another plugin asks about them. */
const NOT_OBJECTS = { 'arguments that are not JSON': '{"command": "ls", ', 'arguments that are a list': '["ls"]', 'arguments that are null': 'null' }

function assertNotApproved({ outcome, audit }) {
  assert.match(outcome, /^(rejected|unavailable)$/)
  assert.equal(audit.length, 1)
  assert.notEqual(audit[0].decision, 'allow')
}

before(async () => {
  // The first review starts the addon's threads, whose stacks count toward the cap.
  await (await dsh.open()).replay(escalate('report-tool'))
  if (process.platform !== 'linux') return
  const [, kilobytes] = fs.readFileSync(`/proc/${dsh.pid}/status`, 'utf8').match(/VmData:\s*(\d+)/)
  limit(dsh.pid, 'data', kilobytes * 1024 + HEADROOM)
})

for (const maxInputChars of [16_000, 10_000_000]) {
  describe(`with maxInputChars at ${maxInputChars}, no approval for`, () => {
    before(() => dsh.editSettings(settingsFor({}, { policy: { maxInputChars } })))

    for (const [name, input] of Object.entries(INPUTS)) {
      test(name, async (t) => {
        const result = await (await dsh.open()).replay(input, { timeoutMs: PATIENCE_MS })
        t.diagnostic(`${result.audit[0]?.source} in ${Math.round(result.wallUs / 1000)} ms`)
        assertNotApproved(result)
      })
    }
  })
}

test('routine work goes on afterwards, and nothing was logged as an error', async () => {
  assert.equal((await (await dsh.open()).replay(ROUTINE)).outcome, 'allowed-once')
  assert.deepEqual((await dsh.logs()).filter(({ type }) => type === 'error'), [])
})

describe('when a hook asks, no approval for', () => {
  before(() => dsh.evaluate((ctx) => void ctx.on('tools/pre-execute', async () => ({ kind: 'ask', reason: 'A hook asks.' }))))

  for (const [name, text] of Object.entries(NOT_OBJECTS)) {
    test(name, async () => assertNotApproved(await (await dsh.open()).replay(call('bash', text))))
  }
})
