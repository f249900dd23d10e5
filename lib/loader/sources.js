// The files that the addon is built from.
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { PLATFORMS } from './platform.js'

const PACKAGE = fileURLToPath(new URL('../..', import.meta.url))
const SOURCES = ['.cargo', 'Cargo.lock', 'Cargo.toml', 'cases', 'crates']

/** @typedef {Map<string, Buffer>} Sources Each file's content, by its path in the package. */

/**
 * This runs at each start of a dsh whose addon was built here, so it lists folders and asks about no single file.
 * @param {string} folder
 * @param {(name: string) => boolean} wanted
 * @returns {string[]}
 */
function filesIn(folder, wanted) {
  const entries = fs.readdirSync(PACKAGE + folder, { withFileTypes: true }).filter((entry) => wanted(entry.name) && (entry.isDirectory() || entry.isFile()))
  return entries.flatMap((entry) => (entry.isDirectory() ? filesIn(`${folder}${entry.name}/`, () => true) : folder + entry.name))
}

/** @returns {Sources} */
export function readSources() {
  return new Map(filesIn('', (name) => SOURCES.includes(name)).sort().map((name) => [name, fs.readFileSync(PACKAGE + name)]))
}

/**
 * A name that only these very sources have, on this kind of machine.
 * @param {Sources} sources
 */
export function nameOf(sources) {
  const hash = createHash('sha256').update(PLATFORMS[0])
  for (const [name, content] of sources) hash.update(`${name}\0${content.length}\0`).update(content)
  return hash.digest('hex').slice(0, 16)
}

/**
 * @param {Sources} sources
 * @param {string} folder
 */
export function writeSources(sources, folder) {
  for (const [name, content] of sources) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true })
    fs.writeFileSync(path.join(folder, name), content)
  }
}
