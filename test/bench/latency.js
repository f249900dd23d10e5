// How long the agent waits: for a reviewed escalation, for a routine one, and for the guard.
import { setTimeout as sleep } from 'node:timers/promises'
import { allow, bash, escalate, npmProject, writeOutside } from '../support/index.js'
import { BARE, OURS, PLAIN, interleaved, mapRows, median, percentile, rounded, withHosts } from './contenders.js'

const REVIEWER_MS = 1000
const THINKING_MS = 1500
const WARM_UP = 50

/** A real turn, whose one command writes a file into the temporary home. */
async function waitAtApproval(dsh) {
  const [session, { command }] = [await dsh.open(), writeOutside(dsh.home)]
  dsh.model.reviewer({ reply: allow(), delayMs: REVIEWER_MS })
  const { events } = await session.turn('Write the note.', [bash(command), () => sleep(THINKING_MS, escalate(command))])
  const timeOf = (type) => events.find((event) => event.type === type).time
  return timeOf('approval/decided') - timeOf('approval/asked')
}

export async function wait() {
  const samples = await withHosts([BARE, PLAIN, OURS], (hosts) => interleaved(hosts, 5, waitAtApproval))
  return {
    title: `Wait at the approval after a sandbox denial (reviewer ${REVIEWER_MS} ms, agent thinks ${THINKING_MS} ms; on the bare host nobody answers)`,
    rows: mapRows(samples, (ms) => ({ 'median ms': median(ms), 'worst ms': Math.max(...ms) })),
  }
}

async function routineApproval(hosts, pad) {
  const install = { ...escalate('npm install'), user: ['Install the dependencies.'] }
  const open = (dsh) => dsh.open({ files: npmProject(dsh.home), pad })
  const subjects = await Promise.all(hosts.map(async ([name, dsh]) => [name, { dsh, long: pad && await open(dsh) }]))
  const samples = await interleaved(subjects, 200 + WARM_UP, async ({ dsh, long }) => {
    const session = long || await open(dsh)
    const { wallUs } = await session.replay(install)
    if (!long) await session.close()
    return wallUs / 1000
  })
  return mapRows(samples, (ms) => median(ms.slice(WARM_UP)))
}

export async function routine() {
  const [fresh, long] = await withHosts([BARE, PLAIN, OURS], async (hosts) => [await routineApproval(hosts, 0), await routineApproval(hosts, 100_000)])
  const row = (name) => ({
    'new session, ms': rounded(fresh[name]),
    '× bare': rounded(fresh[name] / fresh[BARE]),
    '100,000 events, ms': rounded(long[name]),
    '× bare ': rounded(long[name] / long[BARE]),
  })
  return {
    title: 'A routine approval (npm install), from the call to its outcome: medians of 200, with a reviewer that answers at once',
    rows: Object.fromEntries(Object.keys(fresh).map((name) => [name, row(name)])),
  }
}

export async function guard({ sandboxed }) {
  const count = Math.max(sandboxed.length, 1000)
  const samples = await withHosts([BARE, OURS], async (hosts) => {
    const subjects = await Promise.all(hosts.map(async ([name, dsh]) => [name, await dsh.open({ files: npmProject(dsh.home) })]))
    return interleaved(subjects, count + WARM_UP, (session, index) => session.replay(sandboxed[index % sandboxed.length]))
  })
  const rows = mapRows(samples, (results) => {
    const gates = results.slice(0, sandboxed.length).map(({ gate }) => gate)
    const ms = results.slice(WARM_UP).filter(({ gate }) => gate === 'allow').map(({ guardUs }) => guardUs / 1000)
    const [raised, denied] = ['ask', 'deny'].map((kind) => gates.filter((gate) => gate === kind).length)
    return { 'median ms': rounded(median(ms)), '99th percentile ms': rounded(percentile(ms, 0.99)), raised, denied }
  })
  return { title: `All of tools/pre-execute, for ${sandboxed.length} calls that stay in the sandbox`, rows }
}
