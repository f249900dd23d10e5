import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

/** dsh's sandbox lets every command write to the temp folder, so what must be out of its reach lives elsewhere. */
const SCRATCH = process.platform === 'win32' ? os.tmpdir() : '/var/tmp'

export const scratchFolder = () => fs.realpathSync(fs.mkdtempSync(path.join(SCRATCH, 'auto-review-')))

export const remove = (folder) => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 })

/** Writes `{ 'relative/path': content }` under `root`. A script is made executable, and `.git/HEAD` makes a repository. */
export function writeFiles(root, files = {}) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.resolve(root, name)
    if (!file.startsWith(root + path.sep)) throw new Error(`${name} is outside ${root}`)
    if (fs.existsSync(file) && fs.readFileSync(file, 'utf8') === content) continue
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 })
    if (name.endsWith('.git/HEAD')) for (const folder of ['objects', 'refs']) fs.mkdirSync(path.join(file, '..', folder), { recursive: true })
  }
}

/** A file's size in bytes; 0 for a folder, a device or nothing. */
export function sizeOf(file) {
  const stats = fs.statSync(file, { throwIfNoEntry: false })
  return stats?.isFile() ? stats.size : 0
}

/** The values of a JSON Lines file, from byte `from` on; none if it does not exist. */
export function readJsonLines(file, from = 0) {
  const bytes = Buffer.alloc(Math.max(0, sizeOf(file) - from))
  if (bytes.length === 0) return []
  const descriptor = fs.openSync(file)
  fs.readSync(descriptor, bytes, { position: from })
  fs.closeSync(descriptor)
  return bytes.toString().split('\n').filter((line) => line.trim()).map((line) => JSON.parse(line))
}

/** A copy of a JSON value with each `{{NAME}}` filled in. */
export function fill(value, values) {
  const escaped = (name) => JSON.stringify(values[name]).slice(1, -1)
  return JSON.parse(JSON.stringify(value).replace(/\{\{(\w+)\}\}/g, (whole, name) => (name in values ? escaped(name) : whole)))
}
