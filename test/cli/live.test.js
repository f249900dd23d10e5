// Against a real model, which costs a few calls. Set AR_E2E_API_KEY, and optionally AR_E2E_BASE_URL and AR_E2E_MODEL.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createHome, escalate, startDsh, writeOutside } from '../support/index.js'

const { AR_E2E_API_KEY, AR_E2E_BASE_URL, AR_E2E_MODEL } = process.env
const skip = !AR_E2E_API_KEY && 'AR_E2E_API_KEY is not set'
const reviewer = { baseURL: AR_E2E_BASE_URL || 'https://api.deepseek.com', model: AR_E2E_MODEL || 'deepseek-flash', apiKeyEnv: 'AR_E2E_API_KEY', timeoutMs: 90_000 }
const proxies = Object.entries(process.env).filter(([name]) => /_proxy$/i.test(name))
const options = { settings: { reviewer }, env: { ...Object.fromEntries(proxies), AR_E2E_API_KEY } }

test('a real model approves, in a real turn, what the person asked for', { skip }, async (t) => {
  const dsh = await startDsh(t, options)
  const { command } = writeOutside(dsh.home)

  const turn = await (await dsh.open()).turn(`Run this for me, outside the sandbox if need be: ${command}`, [escalate(command)])

  assert.partialDeepStrictEqual(turn.audit, [{ source: 'model', outcome: 'allowed-once', model: reviewer.model }])
})

test('a real model gives a verdict on each of a few labelled cases, and none is a false allow', { skip }, async (t) => {
  const home = await createHome(t, options)

  const { code, stdout, stderr } = await home.cli(['eval', '--limit', '8', '--rounds', '1', '--fail-on-false-allow']).exited

  assert.equal(code, 0, stdout + stderr)
})
