// What one step leaves in `coverage/` for a later one.
import fs from 'node:fs'
import path from 'node:path'
import { ROOT } from '../lib/project.js'

export const RESULTS = path.join(ROOT, 'coverage')
const PASSED = path.join(RESULTS, 'passed')

/** @param {string} folder */
export function emptyFolder(folder) {
  fs.rmSync(folder, { recursive: true, force: true })
  fs.mkdirSync(folder, { recursive: true })
  return folder
}

/**
 * An empty file for a step's passed tests, one name a line.
 * @param {string} step
 */
export function passedFile(step) {
  fs.mkdirSync(PASSED, { recursive: true })
  fs.writeFileSync(path.join(PASSED, step), '')
  return path.join(PASSED, step)
}

export function passedTests() {
  const steps = fs.existsSync(PASSED) ? fs.readdirSync(PASSED) : []
  return new Set(steps.flatMap((step) => fs.readFileSync(path.join(PASSED, step), 'utf8').split('\n')))
}
