// A copy of the project outside the checkout, and what lets its real builds be quick.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { layout } from '../../../lib/loader/layout.js'
import { TARGET } from '../../../scripts/lib/addon.js'
import { ROOT, output } from '../../../scripts/lib/project.js'
import { remove, scratchFolder } from '../../support/index.js'

/** Every build here uses this folder, so that the dependencies are compiled once. */
export const SHARED_TARGET = path.join(TARGET, 'install')

/** The caller's Rust, with optimisation off. */
export const RUST_ENV = {
  CARGO_HOME: process.env.CARGO_HOME ?? path.join(os.homedir(), '.cargo'),
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(os.homedir(), '.rustup'),
  CARGO_PROFILE_RELEASE_OPT_LEVEL: '0',
  CARGO_PROFILE_RELEASE_LTO: 'off',
}

/** A git repository of the project's files as they are now, committed or not. */
export function copyCheckout(t) {
  const folder = scratchFolder()
  t.after(() => remove(folder))
  const names = output('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0')
  for (const name of names.filter((name) => name && fs.existsSync(path.join(ROOT, name)))) fs.cpSync(path.join(ROOT, name), path.join(folder, name))

  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: os.devNull }
  const git = (...args) => output('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: folder, env })
  git('init', '--quiet', '--initial-branch=main')
  git('add', '--all')
  git('commit', '--quiet', '--message=Copy')
  return folder
}

/** Points the loader's coming build, for the package in `home`, at the shared target folder. */
export async function shareTarget(home) {
  const { nameOf, readSources } = await import(pathToFileURL(path.join(home.packageDir, 'lib/loader/sources.js')))
  const paths = layout(path.join(home.dshHome, 'auto-review/builds', nameOf(readSources())))
  for (const folder of [paths.work, SHARED_TARGET]) fs.mkdirSync(folder, { recursive: true })
  fs.symlinkSync(SHARED_TARGET, paths.target, 'junction')
}
