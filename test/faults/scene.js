// What the fault tests share.
import { execFileSync } from 'node:child_process'
import { escalate } from '../support/index.js'

/** In no format that the mask knows, so only care can keep it out of a message. */
export const KEY = 'hunter2-hunter2'

/** The `reviewer` settings of each route. Both lead to the scripted model. */
export const ROUTES = {
  host: {},
  endpoint: { baseURL: '{{MODEL_URL}}', model: 'judge', apiKey: KEY },
}

/** Settings under which every request that is not routine reaches the reviewer. */
export const settingsFor = (reviewer, more) => ({
  reviewer,
  policy: { reuse: false, earlyReview: false, maxAutoPerMinute: 0, maxAutoPerHour: 0 },
  ...more,
})

/** To replay: a request for the reviewer, and one that the rules approve. */
export const ORDINARY = { user: 'Make the report.', ...escalate('report-tool --all') }
export const ROUTINE = escalate('pwd')

/** A reviewer's step that waits to be told what to answer. `asked` resolves to the request. */
export function heldReview() {
  const asked = Promise.withResolvers()
  const answer = Promise.withResolvers()
  const step = (request) => {
    asked.resolve(request)
    return answer.promise
  }
  return { step, asked: asked.promise, answer: answer.resolve }
}

export const ON_LINUX = { skip: process.platform !== 'linux' && 'needs Linux' }

/** Sets a soft limit of a running process, in bytes. */
export const limit = (pid, resource, value) => execFileSync('prlimit', [`--pid=${pid}`, `--${resource}=${value}:`])
