// How often the reviewer is called, and how much of what it is sent a prefix cache could not serve.
import { sessionsOf } from './cases.js'
import { BARE, OURS, PLAIN, withHosts } from './contenders.js'

/** The bytes of each request that follow the longest run of whole messages with which an earlier one began. */
function uncachedBytes(requests) {
  const seen = new Map()
  let uncached = 0
  for (const { body } of requests) {
    let level = seen
    for (const message of body.messages.map((each) => JSON.stringify(each))) {
      if (!level.has(message)) uncached += Buffer.byteLength(message)
      level = level.get(message) ?? level.set(message, new Map()).get(message)
    }
  }
  return uncached
}

async function replayAll(dsh, cases) {
  let stopped = 0
  for (const { files, items } of sessionsOf(cases)) {
    const session = await dsh.open({ files })
    for (const item of items) stopped += (await session.replay(item)).outcome === 'allowed-once' ? 0 : 1
    await session.close()
  }
  const { reviews } = dsh.model
  const kB = (bytes) => Math.round(bytes / 1000)
  const sent = reviews.reduce((sum, review) => sum + review.bytes, 0)
  return { 'reviewer calls': reviews.length, 'stopped or asked': stopped, 'kB sent': kB(sent), 'kB uncached': kB(uncachedBytes(reviews)) }
}

export async function reviewerCalls({ escalations }) {
  const rows = {}
  await withHosts([BARE, PLAIN, OURS], async (hosts) => {
    for (const [name, dsh] of hosts) rows[name] = await replayAll(dsh, escalations)
  })
  return { title: `${escalations.length} escalations, behind a reviewer that allows everything, with no rate budget`, rows }
}
