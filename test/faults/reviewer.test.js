// However the reviewer fails, the person is asked and told why, routine work goes on, and no key is shown.
import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import { ScriptedModel, allow, deny, startDsh } from '../support/index.js'
import { KEY, ORDINARY, ROUTES, ROUTINE, settingsFor } from './scene.js'

const dsh = await startDsh({ after }, { env: { DEEPSEEK_API_KEY: KEY, REVIEWER_KEY: KEY } })

const event = (content) => `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`

/** A 200 that holds an allow and then `filler`, until the client hangs up. */
const endless = (filler) => ({
  respond(response) {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(event(allow()))
    const timer = setInterval(() => response.writableNeedDrain || response.write(filler), 2)
    response.on('close', () => clearInterval(timer))
  },
})

const refusing = (status, message) => ({ respond: (response) => response.writeHead(status).end(JSON.stringify({ error: { message } })) })

/** Each fault's step, the cause that it must be given, and the calls that it takes. */
const FAULTS = {
  401: [{ fault: 'http-401' }, /key.*HTTP 401/, 1],
  '429 with a short Retry-After': [{ fault: 'http-429', headers: { 'retry-after': '0' } }, /rate limit/, 2],
  '429 with a Retry-After past the deadline': [{ fault: 'http-429', headers: { 'retry-after': '600' } }, /wait 600 s/, 1],
  500: [{ fault: 'http-500' }, /HTTP 500/, 2],
  'a reset': [{ fault: 'reset' }, /connection/, 2],
  'a cut stream': [{ reply: allow(), fault: 'cut' }, /cut off/, 2],
  'an endless body': [endless(event('a'.repeat(1 << 18))), /too large/, 1],
  'an empty answer': [{ fault: 'empty' }, /empty/, 1],
  'a verdict only in reasoning': [{ reply: allow(), fault: 'reasoning-only' }, /empty/, 1],
  'two conflicting verdicts': [`${deny()}\n${allow()}`, /conflicting verdicts/, 2],
  nonsense: [{ fault: 'garbage' }, /no verdict/, 2],
  'finish_reason: length': [{ reply: allow(), fault: 'length' }, /length limit/, 1],
}

const STALLS = { 'a hang': { fault: 'hang' }, 'endless keep-alives': endless(': keep-alive\n\n') }

async function assertGoesToThePerson(step, cause) {
  const session = await dsh.open()
  dsh.model.reviewer(step)

  const failed = await session.replay(ORDINARY, { person: 'rejected' })
  const routine = await session.replay(ROUTINE)

  assert.equal(failed.outcome, 'rejected')
  assert.match(failed.asked[0].reason, cause)
  assert.deepEqual(failed.audit.map(({ decision, source, risk }) => [decision, source, risk]), [['refer', 'error', undefined]])
  assert.match(failed.audit[0].error, cause)
  assert.deepEqual([routine.outcome, routine.reviews], ['allowed-once', []])
  await Promise.all(failed.reviews.map((review) => review.closed))
  return failed
}

for (const [route, reviewer] of Object.entries(ROUTES)) {
  describe(`on the ${route} route, the person is asked and told the cause after`, () => {
    before(() => dsh.editSettings(settingsFor(reviewer)))

    for (const [name, [step, cause, calls]] of Object.entries(FAULTS)) {
      test(name, async () => assert.equal((await assertGoesToThePerson(step, cause)).reviews.length, calls))
    }

    for (const [name, step] of Object.entries(STALLS)) {
      test(name, async () => {
        await dsh.editSettings(settingsFor({ ...reviewer, timeoutMs: 400 }))
        await assertGoesToThePerson(step, /timed out after 400 ms/)
      })
    }
  })
}

/** What another origin, which would allow anything, is sent once the reviewer's address redirects to it. */
async function redirected(t, reviewer, ask) {
  const elsewhere = await ScriptedModel.start()
  t.after(() => elsewhere.close())
  await dsh.editSettings(settingsFor(reviewer))
  await ask({ respond: (response) => response.writeHead(307, { location: `${elsewhere.url}/chat/completions` }).end() })
  return elsewhere.requests
}

test('an endpoint\'s redirect to another origin is not followed', async (t) => {
  assert.deepEqual(await redirected(t, ROUTES.endpoint, (step) => assertGoesToThePerson(step, /redirects to http/)), [])
})

test('the host follows its own provider\'s redirect, but without the key', async (t) => {
  const requests = await redirected(t, ROUTES.host, async (step) => {
    dsh.model.reviewer(step)
    await (await dsh.open()).replay(ORDINARY)
  })

  assert.deepEqual(requests.map((request) => request.headers.authorization), [undefined])
})

test('a key that the server repeats is in no prompt, result, command, audit line or log', async () => {
  const { apiKey, ...keyless } = ROUTES.endpoint
  const session = await dsh.open({ files: { 'key.env': `\uFEFFexport KEY="${apiKey}"\r\n` } })
  const sources = [{ apiKey }, { apiKeyEnv: 'REVIEWER_KEY' }, { apiKeyFile: `${session.workspace}/key.env` }]
  const echoes = [refusing(401, `Bad key ${KEY}`), refusing(400, `Bad header: Bearer ${KEY}`), deny({ reason: `You sent ${KEY}.` })]
  const shown = []

  for (const reviewer of [ROUTES.host, ...sources.map((source) => ({ ...keyless, ...source }))]) {
    await dsh.editSettings(settingsFor(reviewer, { breaker: { enabled: false }, audit: { includeToolInput: true } }))
    for (const echo of echoes) {
      dsh.model.reviewer(echo)
      const { reviews, asked } = await session.replay(ORDINARY)
      assert.equal(reviews[0].headers.authorization, `Bearer ${KEY}`)
      shown.push(asked, reviews[0].text, (await session.command('/auto-review test')).text)
    }
    for (const line of ['/auto-review status', '/auto-review log', '/approve']) shown.push((await session.command(line)).text)
  }
  await dsh.editSettings(settingsFor({ ...keyless, apiKeyEnv: KEY }))
  shown.push((await session.command('/auto-review status')).text, await session.events(), await dsh.logs(), dsh.home.audit(), await dsh.stop())

  assert.match(JSON.stringify(shown), /Bad header: Bearer \[masked\]/)
  assert.doesNotMatch(JSON.stringify(shown), /hunter2/)
})
