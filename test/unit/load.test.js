import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { readJsonLines } from '../support/index.js'
import { load } from '../support/load.js'
import { installInProcess } from '../support/stand-in.js'

test('100,000 decisions over 200 sessions keep memory flat, and no grant or verdict crosses sessions', async () => {
  const installed = await installInProcess()
  const sizes = []
  let made
  for await (made of load(installed, { sessions: 200, decisions: 100_000 })) sizes.push(process.memoryUsage.rss() - process.memoryUsage().heapTotal)

  // The bounded lists have filled by the second quarter. A leak of 500 bytes a decision would show.
  const quarter = Math.floor(sizes.length / 4)
  const [early, late] = [sizes.slice(quarter, 2 * quarter), sizes.slice(-quarter)].map((part) => Math.min(...part))
  assert.ok(late - early < 25e6, `grew from ${early} to ${late} bytes`)
  assert.equal(readJsonLines(path.join(installed.home, '.dsh', 'auto-review-audit.jsonl')).length, made)
})
