// Holds each behaviour in test/behaviours.md to a test that has just run and passed.
import fs from 'node:fs'
import path from 'node:path'
import { ROOT } from '../lib/project.js'
import { passedTests } from './results.js'

export function behaviours() {
  const rows = fs.readFileSync(path.join(ROOT, 'test/behaviours.md'), 'utf8').split(/\r?\n/).filter((line) => line.startsWith('|')).slice(2)
  if (rows.length === 0) throw new Error('test/behaviours.md lists nothing')
  const passed = passedTests()
  const unproven = rows.filter((row) => !passed.has(row.match(/\| `([^|]+)` \|$/)?.[1] ?? row))
  if (unproven.length > 0) throw new Error(`the test of each of these is missing, was skipped or failed:\n${unproven.join('\n')}`)
  console.log(`${rows.length} documented behaviours have a passing test.`)
}
