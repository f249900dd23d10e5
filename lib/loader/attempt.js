// One run of cargo, kept as a folder so that every dsh process can follow it. Making the folder is what claims it:
// of two processes that find attempt 3 dead, only one can make attempt 4.
import fs from 'node:fs'
import path from 'node:path'

export const HEARTBEAT_MS = 2000
/** After this long with no heartbeat the process is gone, even if another now has its id. */
const SILENCE_MS = 60_000
const PREFIX = 'attempt-'

/** @param {number} pid */
function isRunning(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

export class Attempt {
  /**
   * @param {string} parent The build's folder.
   * @param {number} number
   */
  constructor(parent, number) {
    this.parent = parent
    this.number = number
    this.folder = path.join(parent, PREFIX + number)
    this.log = path.join(this.folder, 'cargo.log')
  }

  /**
   * The newest attempt; before the first, number 0, which is neither running nor failed.
   * @param {string} parent
   */
  static latest(parent) {
    const names = fs.existsSync(parent) ? fs.readdirSync(parent) : []
    return new Attempt(parent, Math.max(0, ...names.map((name) => Number(name.replace(PREFIX, '')) || 0)))
  }

  /** The attempt after this one, unless another process was quicker. */
  claimNext() {
    const next = new Attempt(this.parent, this.number + 1)
    fs.mkdirSync(this.parent, { recursive: true, mode: 0o700 })
    try {
      fs.mkdirSync(next.folder)
    } catch (error) {
      if (fs.existsSync(next.folder)) return undefined
      throw error
    }
    return next
  }

  /** Milliseconds since its last sign of life. */
  get age() {
    return Date.now() - (fs.statSync(this.folder, { throwIfNoEntry: false })?.mtimeMs ?? 0)
  }

  get alive() {
    const pid = Number(this.read('pid'))
    return this.age < SILENCE_MS && (!pid || isRunning(pid))
  }

  /** How far cargo's own progress bar has got. */
  get percent() {
    const [, done, total] = [...this.read('cargo.log').matchAll(/Building \[.*?\] +(\d+)\/(\d+)/g)].at(-1) ?? ['', 0, 1]
    return Math.floor((100 * Number(done)) / Number(total))
  }

  beat() {
    fs.utimesSync(this.folder, new Date(), new Date())
  }

  /** @param {'pid' | 'failure' | 'cargo.log'} name */
  read(name) {
    const file = path.join(this.folder, name)
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : ''
  }

  /**
   * @param {'pid' | 'failure'} name
   * @param {string} text
   */
  write(name, text) {
    fs.writeFileSync(path.join(this.folder, name), text)
  }
}
