// The ways that people install the plugin, each with a real build, and each ending in a reviewed escalation.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, before, describe, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { MANIFEST, output } from '../../scripts/lib/project.js'
import { TOOLS } from '../../scripts/lib/toolchain.js'
import { Dsh, allow, bash, createHome, deny, escalate, remove, until, writeOutside } from '../support/index.js'
import { RUST_ENV, SHARED_TARGET, copyCheckout, shareTarget } from './support/checkout.js'

const checkout = copyCheckout({ after })
const BUILD_LIMIT = { limitMs: 1_200_000, everyMs: 500 }
const bareHome = (t) => createHome(t, { plugin: false, env: { ...RUST_ENV, CARGO_NET_OFFLINE: 'true' } })
const addonsIn = (folder) => fs.globSync('**/*.node', { cwd: folder })
const npm = (args, env) => output('npm', args, { cwd: checkout, env: { ...process.env, ...RUST_ENV, CARGO_TARGET_DIR: SHARED_TARGET, ...env } })

/** One run of dsh as a person would start it, in which the agent is denied by the sandbox and asks. */
async function runTask(home) {
  const note = writeOutside(home)
  const before = home.auditSize()
  home.model.agent([bash(note.command), escalate(note.command)])
  const { code, stderr } = await home.start([`Write "ok" to ${note.file}.`]).exited
  assert.equal(code, 0, stderr)
  return { ran: note.ran(), decidedBy: home.audit(before).map((line) => line.source) }
}

const REVIEWED = { ran: true, decidedBy: ['model'] }

before(() => output('cargo', ['fetch', '--locked'], { cwd: checkout }))

describe('a packed tarball', () => {
  const tarball = path.join(checkout, `${MANIFEST.name}-${MANIFEST.version}.tgz`)
  before(() => npm(['pack', '--loglevel=error']))

  test('holds the addon, and leaves none in the checkout', () => {
    assert.equal(output('tar', ['-tf', tarball]).match(/\.node$/gm).length, 1)
    assert.deepEqual(addonsIn(checkout), [])
  })

  for (const pnpm of [10, 12]) {
    test(`installs on pnpm ${pnpm}, and its removal leaves dsh and its sessions working`, async (t) => {
      const home = await bareHome(t)
      await home.plugin(['add', tarball], { pnpm })
      assert.deepEqual(await runTask(home), REVIEWED)
      assert.ok(!fs.existsSync(path.join(home.dshHome, 'auto-review/builds')), 'nothing is built')

      home.writeSettings('permission:\n  defaultPreset: review\ndsh-auto-review:\n  notices: true\n')
      const dsh = await new Dsh(home).start()
      const session = await dsh.open()
      const note = () => escalate(writeOutside(home).command)
      home.model.reviewer([allow(), deny()])
      assert.deepEqual((await session.turn('Write the Marmalade note.', [note(), note()])).outcomes, ['allowed-once', 'rejected'])
      await dsh.stop()

      await home.plugin(['remove', MANIFEST.name], { pnpm })
      await dsh.start()
      await session.resume()
      for (const each of [session, await dsh.open()]) {
        const turn = await each.turn('Write another.', [note()], { person: 'allowed-once' })
        assert.deepEqual([turn.outcomes, turn.asked.length, turn.reviews], [['allowed-once'], 1, []])
        assert.equal(turn.agentSaw.includes('Marmalade'), each === session)
      }
    })
  }

  test('is what `npm run install-plugin` adds to a profile, the first time and again', async (t) => {
    const home = await bareHome(t)
    fs.symlinkSync(TOOLS, path.join(checkout, '.tools'), 'junction')
    const install = () => npm(['run', 'install-plugin', '--', home.profile], { HOME: home.userHome, DSH_HOME: home.dshHome, PATH: home.env.PATH })
    install()
    assert.match(install(), /Added to the headless profile/)

    assert.equal(fs.globSync('auto-review/packages/**/*.tgz', { cwd: home.dshHome }).length, 1)
    assert.deepEqual(await runTask(home), REVIEWED)
  })
})

/** Installs afresh with the other pnpm. The sources are the same, so the addon that was built serves at once. */
async function reinstall(home, spec, pnpm) {
  remove(path.join(home.dshHome, 'profiles'))
  await home.plugin(['add', spec], { pnpm })
  assert.deepEqual(await runTask(home), REVIEWED)
}

test('a git URL installs with no flag on pnpm 12 and 10, and is built in the background though dsh exits', async (t) => {
  const home = await bareHome(t)
  const spec = `git+${pathToFileURL(checkout)}`
  await home.plugin(['add', spec], { pnpm: 12 })
  await shareTarget(home)
  assert.deepEqual(await runTask(home), { ran: false, decidedBy: [] })

  const dsh = await new Dsh(home).start()
  const session = await dsh.open()
  await until(async () => !/being built/.test((await session.command('/auto-review status')).text), BUILD_LIMIT)
  const turn = await session.turn('Write a note.', [escalate(writeOutside(home).command)])
  assert.deepEqual([turn.outcomes, turn.reviews.length], [['allowed-once'], 1], (await session.command('/auto-review status')).text)
  await dsh.stop()

  assert.equal(fs.globSync('auto-review/builds/*/attempt-*', { cwd: home.dshHome }).length, 1)
  assert.deepEqual(addonsIn(home.packageDir), [])
  await reinstall(home, spec, 10)
})

test('a file: folder installs on pnpm 10 and 12, and is built by `dsh-auto-review build`', async (t) => {
  const home = await bareHome(t)
  const spec = `file:${checkout}`
  await home.plugin(['add', spec], { pnpm: 10 })
  await shareTarget(home)

  assert.match((await home.plugin(['exec', 'dsh-auto-review', 'build'])).stdout, /ready/)
  assert.deepEqual(await runTask(home), REVIEWED)
  await reinstall(home, spec, 12)
})
