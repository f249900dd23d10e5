// The adapter on stand-ins: the shapes of later hosts, and hosts that misbehave. No command here is run.
import assert from 'node:assert/strict'
import path from 'node:path'
import { describe, test } from 'node:test'
import { allow, bash, call, deny, escalate, refer, until } from '../support/index.js'
import { GENERATIONS, StandIn, installInProcess } from '../support/stand-in.js'

const installed = await installInProcess()
const start = (options) => StandIn.start(installed, options)
const UNKNOWN = escalate('frobnicate --all')
const FORCE_PUSH = bash('git push --force origin main')

/** Makes the reviewer give `verdict`, and returns what it is sent. */
function listen(host, verdict = allow()) {
  const sent = []
  host.reviewer = (request) => sent.push(request.messages.map((message) => message.content[0].text).join('\n')) && verdict
  return sent
}

for (const [version, { format }] of Object.entries(GENERATIONS)) {
  describe(`a host shaped like dsh ${version}`, () => {
    test('is reviewed with its history, its sub-calls and their results', async () => {
      const host = await start({ version })
      const sent = listen(host)
      const seat = host.open().say('Said before the plugin looked.', undefined, { silently: true })
      seat.say('A summary.', { kind: 'compact-checkpoint' })
      await seat.attempt(call('read', { file_path: 'direct.md' }))
      await seat.attempt(call('read', { file_path: 'nested.md' }), { subCall: true })

      assert.equal((await seat.attempt(UNKNOWN, { subCall: true })).outcome, 'allowed-once')
      assert.match(sent[0], /before the plugin looked[^]*direct\.md[^]*nested\.md/)
      assert.doesNotMatch(sent[0], /A summary/)
    })

    test('is given the command of a sub-call to show, which its prompt lacks', async () => {
      const host = await start({ version })
      listen(host, refer())
      const reasonOf = async (subCall) => (await host.open().attempt(UNKNOWN, { subCall })).request.reason
      assert.match(await reasonOf(true), /^The call: frobnicate --all$/m)
      assert.doesNotMatch(await reasonOf(false), /The call:/)
    })

    test('gets a notice with the source that its log accepts', async () => {
      const { report } = await (await start({ version })).open().attempt(escalate('ls'))
      const { kind, plugin } = report.additionalContexts[0].source
      assert.deepEqual([kind, plugin], format < 4 ? ['plugin', 'dsh-auto-review'] : ['plugin:dsh-auto-review', undefined])
    })
  })
}

test('relative paths start where the session has moved to', async () => {
  let directory = path.join(installed.home, 'project')
  const sandboxPolicy = { resolve: () => ({ mode: 'workspace-write', workspaceRoot: path.join(installed.home, 'project') }) }
  const seat = (await start({ services: { sandboxPolicy, workingDirectory: { get: () => directory } } })).open()
  assert.notEqual((await seat.attempt(bash('rm -rf .dsh'))).gate.kind, 'deny')
  directory = installed.home
  assert.equal((await seat.attempt(bash('rm -rf .dsh'))).gate.kind, 'deny')
})

test('an escalated program goes past the allow rules to the reviewer', async () => {
  const host = await start({ config: { policy: { allowRules: [{ tool: 'run_code' }] } } })
  listen(host, deny())
  const program = call('run_code', { code: 'return 1', sandbox_permissions: 'danger-full-access' })
  assert.equal((await host.open().attempt(program)).outcome, 'rejected')
})

test('a referral shows our reason where later hosts display one', async () => {
  const host = await start()
  listen(host, refer({ reason: 'Only you can tell.' }))
  const { request, outcome } = await host.open().attempt(UNKNOWN, { person: async () => 'rejected', request: { displayReason: { en: 'theirs' } } })
  assert.equal(outcome, 'rejected')
  assert.match(request.displayReason.en, /^Auto Review: Only you can tell\./)
})

test('a history that cannot be read sends the request to the person', async () => {
  const host = await start()
  const seat = host.open()
  delete seat.session.snapshotEvents
  assert.equal((await seat.attempt(escalate('ls'), { person: async () => 'rejected' })).outcome, 'rejected')
  assert.match(host.warnings.join(), /no way to read/)
  assert.equal((await seat.command('auto-review', 'status')).kind, 'error')
})

test('a preset that cannot be read sends the request to the person', async () => {
  const current = () => assert.fail('neither argument suits')
  const host = await start({ services: { permissionPresets: { current } } })
  assert.equal((await host.open().attempt(escalate('ls'), { person: async () => 'rejected' })).outcome, 'rejected')
})

test('a request with no call id is not ours', async () => {
  const seat = (await start()).open()
  assert.equal((await seat.attempt(escalate('ls'), { person: async () => 'rejected', request: { callId: undefined } })).outcome, 'rejected')
})

test('a host with no model service approves only routine work', async () => {
  const seat = (await start({ services: { llm: undefined } })).open()
  assert.equal((await seat.attempt(escalate('ls'))).outcome, 'allowed-once')
  const { outcome, request } = await seat.attempt(UNKNOWN)
  assert.equal(outcome, 'unavailable')
  assert.match(request.reason, /no model service/)
})

test('a pinned model is looked up in the host’s list', async () => {
  const host = await start({ config: { reviewer: { provider: 'other', model: 'pro' } } })
  host.ctx.get('llm').listModels = async () => [{ id: 'pro' }]
  host.reviewer = ({ provider, model }) => deny({ reason: `${provider}/${model}` })
  assert.match((await host.open().attempt(UNKNOWN)).report.feedback[0].text, /other\/pro/)
})

test('an answerer that throws or is cancelled still settles the referral', async () => {
  const host = await start()
  listen(host, refer())
  const seat = host.open()
  assert.equal((await seat.attempt(UNKNOWN, { person: () => assert.fail('broken prompt') })).outcome, 'unavailable')
  const controller = new AbortController()
  const neverAnswers = () => new Promise(() => controller.abort())
  assert.equal((await seat.attempt(UNKNOWN, { person: neverAnswers, request: { signal: controller.signal } })).outcome, 'cancelled')
  assert.match((await seat.command('auto-review', 'log')).text, /newest first: 2/)
})

test('an aborted request or an unloaded plugin aborts the model call', async () => {
  for (const [end, outcome] of [[(_host, controller) => controller.abort(), 'cancelled'], [(host) => host.fiber.dispose(), 'rejected']]) {
    const host = await start()
    const controller = new AbortController()
    let signal
    host.reviewer = (request) => new Promise(() => {
      signal = request.signal
      end(host, controller)
    })
    assert.equal((await host.open().attempt(UNKNOWN, { person: async () => 'rejected', request: { signal: controller.signal } })).outcome, outcome)
    await until(() => signal.aborted)
  }
})

test('arguments too deep to write out are raised, never passed', async () => {
  const host = await start()
  let deep = []
  for (let depth = 0; depth < 200_000; depth++) deep = [deep]
  const exec = { agent: host.open().agent, callId: 'deep', name: 'bash', arguments: { command: 'ls', deep } }
  assert.match((await host.ctx.waterfall('tools/pre-execute', exec, async () => ({ kind: 'allow' }))).reason, /nested too deeply/)
})

test('of the guard’s answer and another listener’s, the stricter stands', async () => {
  const host = await start()
  const { agent } = host.open()
  const gate = (command, theirs) => host.ctx.waterfall('tools/pre-execute', { agent, callId: command, name: 'bash', arguments: { command } }, async () => theirs)
  const [asks, denies] = [{ kind: 'ask', reason: 'theirs' }, { kind: 'deny', reason: 'theirs' }]
  assert.deepEqual(await gate('ls', asks), asks)
  assert.deepEqual(await gate(FORCE_PUSH.arguments.command, denies), denies)
  assert.match((await gate('rm -rf ~', asks)).reason, /^Denied by Auto Review/)
})

test('a shell with no workdir is taken to be in an unknown folder', async () => {
  const tools = { get: () => ({ parameters: { properties: { command: {} } } }) }
  const seat = (await start({ services: { tools } })).open()
  assert.equal((await seat.attempt(escalate(FORCE_PUSH.arguments.command))).gate.kind, 'ask')
})

test('a subagent whose parent is gone is still guarded, and its fork hears only people', async () => {
  const host = await start()
  assert.equal((await host.open({ origin: 'subagent', parentSession: 'gone' }).attempt(FORCE_PUSH)).gate.kind, 'deny')

  const sent = listen(host)
  const fork = host.open({ seedLength: 2 })
  fork.append('subagent/descriptor', {})
  await fork.say('The parent agent’s prompt.').say('The person’s own words.').attempt(UNKNOWN)
  assert.deepEqual([/prompt/.test(sent[0]), /own words/.test(sent[0])], [false, true])
})

test('a toggle that cannot be saved is an error, and changes nothing', async () => {
  const seat = (await start()).open()
  const { kind, text } = await seat.command('auto-review', 'off')
  assert.deepEqual([kind, /could not be saved.*no settings service/.test(text)], ['error', true])
  assert.equal((await seat.attempt(escalate('ls'))).outcome, 'allowed-once')
})

test('a host that refuses the plugin’s listeners still starts', (t) => {
  const warn = t.mock.method(console, 'warn', () => {})
  installed.plugin.apply({ effect: () => assert.fail('no effects here') })
  assert.match(warn.mock.calls[0].arguments[0], /did not start, so approval requests go to you/)
})
