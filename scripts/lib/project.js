// What every script needs: where the project is, and how to run a program in it.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

/** @typedef {Omit<import('node:child_process').SpawnSyncOptions, 'encoding'>} RunOptions */

export const ROOT = path.resolve(fileURLToPath(new URL('../..', import.meta.url)))
export const MANIFEST = readJson(path.join(ROOT, 'package.json'))
/**
 * An option of `run` that leaves standard output to the caller's own results.
 * @type {RunOptions}
 */
export const TO_STDERR = { stdio: ['ignore', 2, 2] }

/** @param {string} file */
export function readJson(file) {
  return JSON.parse(fs.readFileSync(file, 'utf8'))
}

/**
 * @param {string} file
 * @param {unknown} value
 */
export function writeJson(file, value) {
  fs.writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`)
}

/**
 * On Windows these are batch files, which only a shell can start.
 * @param {string} program
 */
const needsShell = (program) => process.platform === 'win32' && ['npm', 'pnpm', 'dsh'].includes(program)

/**
 * Runs a program in the project, showing its output, and throws unless it succeeds.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function run(program, args, options = {}) {
  const shell = needsShell(program)
  const words = shell ? args.map((arg) => `"${arg}"`) : args
  const result = spawnSync(program, words, { cwd: ROOT, stdio: 'inherit', shell, encoding: 'utf8', maxBuffer: Infinity, ...options })
  if (/** @type {NodeJS.ErrnoException | undefined} */ (result.error)?.code === 'ENOENT') throw new Error(`${program} is not installed, or not on PATH`)
  if (result.error) throw result.error
  if (result.status !== 0) throw new Error(`\`${[program, ...args].join(' ')}\` failed (${result.status ?? result.signal})`)
  return result.stdout
}

/**
 * Runs a program and returns what it prints.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export const output = (program, args, options) => run(program, args, { stdio: ['ignore', 'pipe', 'inherit'], ...options })

/**
 * Whether the program is installed and these arguments succeed.
 * @param {string} program
 * @param {string[]} args
 */
export const works = (program, args) => spawnSync(program, args, { stdio: 'ignore', shell: needsShell(program) }).status === 0

/**
 * A PATH that looks in `folders` first.
 * @param {...string} folders
 */
export const pathWith = (...folders) => [...folders, process.env.PATH].join(path.delimiter)

/**
 * Runs a script's body, and ends in one line rather than a stack trace if it fails.
 * @param {() => void | Promise<void>} body
 */
export async function main(body) {
  try {
    await body()
  } catch (error) {
    console.error(`error: ${/** @type {Error} */ (error).message}`)
    process.exitCode = 1
  }
}
