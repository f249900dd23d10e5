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
 * @param {string} name
 * @returns {string[]}
 */
function filesAt(name) {
  const file = path.join(PACKAGE, name)
  const stats = fs.statSync(file, { throwIfNoEntry: false })
  if (stats?.isDirectory()) return fs.readdirSync(file).sort().flatMap((entry) => filesAt(`${name}/${entry}`))
  return stats?.isFile() ? [name] : []
}

/** @returns {Sources} */
export function readSources() {
  return new Map(SOURCES.flatMap(filesAt).map((name) => [name, fs.readFileSync(path.join(PACKAGE, name))]))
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
