// `npm run bench`: the release addon in a real dsh, beside the bare host and the plugin with its shortcuts off.
import os from 'node:os'
import { parseArgs } from 'node:util'
import { buildAddon } from '../../scripts/lib/addon.js'
import { main } from '../../scripts/lib/project.js'
import { reviewerCalls } from './calls.js'
import { readCases } from './cases.js'
import { footprint } from './footprint.js'
import { commands, routes } from './interfaces.js'
import { guard, routine, wait } from './latency.js'
import { underLoad } from './load.js'

const PARTS = { calls: reviewerCalls, wait, routine, guard, footprint, commands, routes, load: underLoad }

const USAGE = `usage: npm run bench -- [CASES.jsonl] [--only ${Object.keys(PARTS).join(',')}]

A line of CASES.jsonl is a labelled case, or {"command": "…"} for a call that stays in the sandbox. Cases with the same
"source" share a session. None of them is run.`

await main(async () => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' }, help: { type: 'boolean' } } })
  if (values.help) return console.log(USAGE)
  const names = values.only?.split(',') ?? Object.keys(PARTS)
  if (positionals.length > 1 || !names.every((name) => Object.hasOwn(PARTS, name))) throw new Error(USAGE)
  const cases = readCases(positionals[0])
  process.env.AUTO_REVIEW_TEST_ADDON ??= buildAddon('release')

  console.log(`${os.availableParallelism()} × ${os.cpus()[0].model}, ${os.type()}, Node ${process.versions.node}`)
  for (const name of names) {
    const { title, rows } = await PARTS[name](cases)
    console.log(`\n${title}`)
    console.table(rows)
  }
})
