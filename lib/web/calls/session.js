// The calls of the review panel. Opening and granting are `/approve N` and `/approve N confirm`.
import { text, wholeNumber } from './input.js'

/** @import { Handlers, Plugin } from '../types.js' */

/**
 * @param {Plugin} plugin
 * @returns {Handlers<'session'>}
 */
export function sessionCalls(plugin) {
  /** @param {Record<string, unknown>} input */
  const session = (input) => text('sessionId', input.sessionId)
  /** @param {Record<string, unknown>} input */
  const number = (input) => wholeNumber('number', input.number)
  return {
    language: (_input, language) => plugin.setLanguage(language),
    panel: (input, language) => plugin.panel(session(input), language),
    open: (input, language) => plugin.approve(session(input), `${number(input)}`, language),
    grant: (input, language) => plugin.approve(session(input), `${number(input)} confirm`, language),
  }
}
