// The reviewer's three routes. Each patch sets all that selects a route, so the three exclude each other.
import { oneOf, text } from './input.js'

/** @import { Endpoint, KeySource, Language, Route, SettingsInForce } from '../types.js' */

const NO_ROUTE = { baseURL: '', provider: '', model: '' }
const NO_KEY = { apiKey: '', apiKeyEnv: '', apiKeyFile: '' }
const NAME_THE_KEY = {
  en: 'The address is new, so give its key again. A saved key is never sent to another address.',
  zh: '地址已更改，请重新提供密钥。已保存的密钥不会发送到其他地址。',
}

/**
 * @param {SettingsInForce['reviewer']} reviewer
 * @returns {Route}
 */
export function readRoute({ baseURL, provider, model }) {
  if (baseURL) return { kind: 'endpoint' }
  return provider ? { kind: 'host', provider, model } : { kind: 'session' }
}

/**
 * @param {SettingsInForce['reviewer']} reviewer
 * @param {boolean} keySaved
 * @returns {Endpoint | undefined}
 */
export function readEndpoint({ baseURL, model, apiKeyEnv, apiKeyFile }, keySaved) {
  if (!baseURL) return undefined
  if (keySaved) return { baseURL, model, keySource: 'apiKey', keyName: '' }
  if (apiKeyEnv) return { baseURL, model, keySource: 'apiKeyEnv', keyName: apiKeyEnv }
  return { baseURL, model, keySource: apiKeyFile ? 'apiKeyFile' : 'none', keyName: apiKeyFile }
}

/**
 * The session's model, or one of the host's.
 * @param {Record<string, unknown>} input
 */
export function modelPatch(input) {
  if (oneOf('kind', input.kind, ['session', 'host']) === 'session') return { reviewer: NO_ROUTE }
  return { reviewer: { ...NO_ROUTE, provider: text('provider', input.provider), model: text('model', input.model) } }
}

/**
 * With no `keySource` the key stays as it is, which only the address that it was saved for may ask.
 * @param {Record<string, unknown>} input
 * @param {Endpoint | undefined} known The endpoint that the saved key belongs to.
 * @param {Language} language
 */
export function endpointPatch(input, known, language) {
  const route = { ...NO_ROUTE, baseURL: text('baseURL', input.baseURL), model: text('model', input.model) }
  if (input.keySource === undefined) {
    if (route.baseURL !== known?.baseURL) throw new Error(NAME_THE_KEY[language])
    return { reviewer: route }
  }
  /** @type {KeySource} */
  const source = oneOf('keySource', input.keySource, ['apiKey', 'apiKeyEnv', 'apiKeyFile', 'none'])
  return { reviewer: { ...route, ...NO_KEY, ...(source !== 'none' && { [source]: text('key', input.key) }) } }
}
