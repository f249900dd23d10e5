// A home where the plugin has sources but no addon, and cargo is a stand-in that the test commands.
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { node } from '../../../scripts/lib/toolchain.js'
import { addonLibrary, createHome, readJsonLines, until, writeFiles } from '../../support/index.js'

const beside = (name) => fileURLToPath(new URL(name, import.meta.url))

/** Starts a process that calls the loader. It ends by itself once `leave()` lets go of it. */
export async function probe(home, env) {
  const { child, exited } = home.launch([beside('probe.js'), home.packageDir], { env: { ...home.env, ...env }, ipc: true })
  const reply = () => Promise.race([once(child, 'message').then(([message]) => message), exited.then(({ stderr }) => Promise.reject(new Error(stderr)))])
  const look = (order = 'look') => child.send(order) && reply()
  await reply()
  return {
    look,
    ready: () => until(async () => (await look()).readyCalls > 0),
    says: (pattern) => until(() => look().then((state) => pattern.test(state.en) && state)),
    leave: () => child.send('leave') && exited,
  }
}

export async function createWorkshop(t, { rust = true } = {}) {
  const home = await createHome(t, { addon: false })
  const desk = path.join(home.userHome, '.cargo/bin')
  const builds = path.join(home.dshHome, 'auto-review/builds')
  writeFiles(home.packageDir, { 'Cargo.toml': 'rust-version = "1.95"\n', 'Cargo.lock': '', 'crates/node/src/lib.rs': '// first' })
  home.env.PATH = path.dirname(node())

  const workshop = {
    home,
    builds,
    installRust: () => writeFiles(desk, { cargo: `#!/bin/sh\nexec node '${beside('cargo.js')}' '${desk}' '${addonLibrary()}' "$@"\n` }),
    calls: () => readJsonLines(path.join(desk, 'calls.jsonl')),
    called: (count = 1) => until(() => workshop.calls()[count - 1]),
    order(text) {
      writeFiles(desk, { draft: text })
      fs.renameSync(path.join(desk, 'draft'), path.join(desk, 'order'))
    },
    /** The paths in the builds' folder that match. */
    find: (pattern) => fs.globSync(pattern, { cwd: builds }).map((name) => path.join(builds, name)),
    probe: (env) => probe(home, env),
  }
  if (rust) workshop.installRust()
  return workshop
}
