// The load test's traffic, with the figures that a test must not assert.
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { load } from '../support/load.js'
import { installInProcess } from '../support/stand-in.js'
import { rounded } from './contenders.js'

async function measure(installed, pause) {
  const delay = monitorEventLoopDelay({ resolution: 1 })
  const rounds = []
  const started = performance.now()
  for await (const decisions of load(installed, { sessions: 200, decisions: 100_000, pause })) {
    // The first round opens the sessions and compiles the code.
    delay.enable()
    rounds.push({ decisions, megabytes: (process.memoryUsage.rss() - process.memoryUsage().heapTotal) / 1e6 })
  }
  delay.disable()
  const last = rounds.at(-1)
  return {
    'decisions a second': Math.round(last.decisions / (performance.now() - started) * 1000),
    'MB outside V8, a quarter in': rounded(rounds[Math.floor(rounds.length / 4)].megabytes),
    'at the end': rounded(last.megabytes),
    'loop delay, 99th percentile ms': rounded(delay.percentile(99) / 1e6),
    'worst ms': rounded(delay.max / 1e6),
  }
}

export async function underLoad() {
  const installed = await installInProcess()
  const rows = { 'flat out': await measure(installed), 'each agent pauses 0–200 ms': await measure(installed, () => sleep(Math.random() * 200)) }
  return { title: '100,000 decisions over 200 sessions at once, on a stand-in host that keeps no log', rows }
}
