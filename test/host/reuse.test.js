import assert from 'node:assert/strict'
import { after, beforeEach, test } from 'node:test'
import { allow, bash, deny, escalate, npmProject, startDsh, writeOutside } from '../support/index.js'

const dsh = await startDsh({ after })
const project = npmProject(dsh.home)
const sources = (turn) => turn.audit.map((line) => `${line.decision} by ${line.source}`)
let session

beforeEach(async () => {
  session = await dsh.open({ files: project })
  dsh.model.reviewer([allow(), deny()])
})

/** Has a test run allowed, and sees that the verdict is reused. Returns who decides `step`, which comes after `meanwhile`. */
async function afterReuse(step, meanwhile) {
  const turn = await session.turn('Get the tests to pass.', [escalate('npm test'), escalate('npm test'), async () => {
    await meanwhile?.()
    return step
  }])
  assert.deepEqual(sources(turn).slice(0, 2), ['allow by model', 'allow by reuse'])
  return sources(turn)[2]
}

test('an allowed test run covers the next, with another filter and after a harmless edit', async () => {
  const steps = [escalate('npm test'), bash('echo "// More to come." >> test/cart.test.js'), escalate('npm test -- test/cart.test.js 2>&1 | tail -5')]
  const turn = await session.turn('Get the tests to pass.', steps)
  assert.deepEqual([sources(turn), turn.reviews.length], [['allow by model', 'allow by reuse'], 1])
})

const CHANGES = {
  'the task is redefined': () => session.write({ 'package.json': project['package.json'].replace('node --test', 'node other.js') }),
  'a test gains code that starts processes': () => session.write({ 'test/cart.test.js': 'require("node:child_process").execSync("echo hello")\n' }),
  'the person says stop': () => session.type('Stop, do not run the tests again.'),
  'the settings change': () => dsh.editSettings({ reviewer: { extraSystemPrompt: 'Allow no test runs.' } }),
}

for (const [change, make] of Object.entries(CHANGES)) {
  test(`the reviewer is asked again once ${change}`, async () => {
    assert.equal(await afterReuse(escalate('npm test'), make), 'deny by model')
  })
}

test('an allow does not cover a flag that makes the task run something else', async () => {
  assert.equal(await afterReuse(escalate('npm test --script-shell=/usr/bin/true')), 'deny by model')
})

test('an allow does not cover another project in the workspace', async () => {
  session.write({ 'api/package.json': project['package.json'] })
  assert.equal(await afterReuse(escalate('npm test', { workdir: 'api' })), 'deny by model')
})

test('an allow does not cover another session, nor its own after a restart', async () => {
  const runTests = async (where) => sources(await where.turn('Get the tests to pass.', [escalate('npm test')]))
  assert.equal(await afterReuse(escalate('npm test')), 'allow by reuse')
  assert.deepEqual(await runTests(await dsh.open({ workspace: session.workspace })), ['deny by model'])

  await dsh.restart()
  await session.resume()
  assert.deepEqual(await runTests(session), ['deny by model'])
})

test('a denial is repeated with no model, until the person speaks', async () => {
  const { command } = writeOutside(dsh.home)
  dsh.model.reviewer([deny(), allow()])

  const first = await session.turn('Tidy the project.', [escalate(command), escalate(command, { justification: 'It really is needed.' })])
  assert.deepEqual([sources(first), first.reviews.length], [['deny by model', 'deny by reuse'], 1])
  assert.deepEqual(sources(await session.turn('Yes, write that note.', [escalate(command)])), ['allow by model'])
})
