// The plain settings that the page offers: where each is kept, and what type it has.
import { flag, oneOf, text, wholeNumber } from './input.js'

/** @import { Options, SettingsInForce } from '../types.js' */

/** @type {Record<keyof Options, { section?: 'policy' | 'reviewer', check: (name: string, value: unknown) => unknown }>} */
const OPTIONS = {
  enabled: { check: flag },
  onRefer: { section: 'policy', check: text },
  denyOnReviewerError: { section: 'policy', check: flag },
  guard: { section: 'policy', check: flag },
  maxAutoPerMinute: { section: 'policy', check: wholeNumber },
  maxAutoPerHour: { section: 'policy', check: wholeNumber },
  maxConcurrent: { section: 'reviewer', check: wholeNumber },
}
const NAMES = /** @type {(keyof Options)[]} */ (Object.keys(OPTIONS))

/** @param {SettingsInForce} settings */
export function readOptions(settings) {
  const entries = NAMES.map((name) => {
    const { section } = OPTIONS[name]
    return [name, Reflect.get(section ? settings[section] : settings, name)]
  })
  return /** @type {Options} */ (Object.fromEntries(entries))
}

/**
 * The patch that sets one option. Saving it checks the value's range.
 * @param {Record<string, unknown>} input
 */
export function optionPatch(input) {
  const name = oneOf('name', input.name, NAMES)
  const { section, check } = OPTIONS[name]
  const patch = { [name]: check(name, input.value) }
  return section ? { [section]: patch } : patch
}
