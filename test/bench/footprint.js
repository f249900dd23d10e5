// What the plugin adds to dsh's start and to its memory.
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { bash, createHome, escalate, npmProject } from '../support/index.js'
import { BARE, OURS, PLAIN, median, rounded, withHosts } from './contenders.js'

/** Runs inside a bare dsh. A whole start varies by more than the plugin adds, so only the plugin's part is timed. */
async function loadPlugin(ctx, url) {
  const started = performance.now()
  await ctx.plugin(await import(url))
  while (!ctx.get('settings').get('dsh-auto-review')) await new Promise(setImmediate)
  return performance.now() - started
}

/** Runs inside dsh. What V8 has reserved and not used is left out, as that swings by tens of megabytes. */
async function megabytesInUse() {
  const [v8, vm] = [await import('node:v8'), await import('node:vm')]
  v8.setFlagsFromString('--expose-gc')
  for (let pass = 0; pass < 3; pass++) vm.runInNewContext('gc')({ type: 'major', flavor: 'last-resort' })
  await new Promise((resolve) => setTimeout(resolve, 500))
  const { rss, heapTotal, heapUsed } = process.memoryUsage()
  return (rss - heapTotal + heapUsed) / 1e6
}

async function startUp() {
  const installed = await createHome(null)
  const url = pathToFileURL(path.join(installed.packageDir, 'index.js')).href
  const ms = []
  for (let run = 0; run < 7; run++) ms.push(await withHosts([BARE], ([[, dsh]]) => dsh.evaluate(loadPlugin, url)))
  await installed.dispose()
  return median(ms)
}

async function withSessions(dsh) {
  for (let opened = 0; opened < 100; opened++) {
    const session = await dsh.open({ files: npmProject(dsh.home) })
    // A host's first few hundred model calls cost it tens of megabytes, whether the agent or the reviewer makes them.
    for (const said of ['Hello.', 'Look around.']) await session.turn(said)
    const calls = [escalate('npm install'), bash('git status'), escalate('npm test'), bash('ls src'), escalate('git push')]
    for (const call of calls) await session.replay({ ...call, user: ['Carry on with the next part of the checkout page, and test it.'] })
  }
  return dsh.evaluate(megabytesInUse)
}

export async function footprint() {
  const megabytes = { [BARE]: [], [PLAIN]: [], [OURS]: [] }
  for (let run = 0; run < 3; run++) {
    for (const name of Object.keys(megabytes)) megabytes[name].push(await withHosts([name], ([[, dsh]]) => withSessions(dsh)))
  }
  const row = (name) => ({ MB: rounded(median(megabytes[name])), 'MB added': rounded(median(megabytes[name]) - median(megabytes[BARE])) })
  const rows = { [BARE]: row(BARE), [PLAIN]: row(PLAIN), [OURS]: { ...row(OURS), 'ms added to the start': rounded(await startUp()) } }
  return { title: 'Memory with 100 open sessions of two turns and five calls each (medians of 3), and loading the plugin (median of 7)', rows }
}
