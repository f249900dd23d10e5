// The person's Rust toolchain. A build runs outside the sandbox, so nothing that the agent can write may steer it.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { parseEnv } from 'node:util'

/** The environment, less what dsh took from the project's `.env`, which could name a compiler. */
export function trustedEnvironment() {
  const isFile = fs.statSync('.env', { throwIfNoEntry: false })?.isFile()
  const project = isFile ? parseEnv(fs.readFileSync('.env', 'utf8')) : {}
  const env = Object.fromEntries(Object.entries(process.env).filter(([name, value]) => project[name] !== value))
  return /** @type {Record<string, string>} */ (env)
}

/**
 * Looks on PATH, and where rustup installs, since a dsh that was already running has the old PATH.
 * @param {Record<string, string>} env
 */
export function findCargo(env) {
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), path.join(env.CARGO_HOME ?? path.join(os.homedir(), '.cargo'), 'bin')]
  const name = process.platform === 'win32' ? 'cargo.exe' : 'cargo'
  return folders.filter((folder) => path.isAbsolute(folder)).map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file))
}
