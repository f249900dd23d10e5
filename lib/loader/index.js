// Finds the native addon: the package's own, else the platform package's, else one built from the package's sources.
// dsh waits for this at every start, so all that concerns building is loaded only when there is no prebuilt addon.
import { createRequire } from 'node:module'
import { PLATFORMS, addonFile } from './platform.js'

const require = createRequire(import.meta.url)

/**
 * @typedef {object} Loading
 * @property {(language: string) => string | undefined} problem Why there is no addon yet, in `en` or `zh`.
 * @property {() => void} dispose Stops waiting for the addon. A build goes on.
 */

/** Where a prebuilt addon may be. A platform package counts only if this very release names it. */
function* prebuiltNames() {
  for (const platform of PLATFORMS) yield `../../${addonFile(platform)}`
  /** @type {{ name: string, optionalDependencies?: object }} */
  const { name, optionalDependencies = {} } = require('../../package.json')
  yield* PLATFORMS.map((platform) => `${name}-${platform}`).filter((candidate) => candidate in optionalDependencies)
}

/** @returns {{ addon?: any, refusal?: unknown }} The first prebuilt addon that loads, or why one that is there does not. */
export function loadPrebuilt() {
  let refusal
  for (const name of prebuiltNames()) {
    try {
      return { addon: require(name) }
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'MODULE_NOT_FOUND') refusal = error
    }
  }
  return { refusal }
}

/**
 * Calls `onReady` with the addon: at once if one loads, else when a build in the background has made one. Never throws.
 * @param {(addon: any) => void} onReady
 * @returns {Loading}
 */
export function loadAddon(onReady) {
  try {
    const { addon, refusal } = loadPrebuilt()
    if (!addon) return /** @type {typeof import('./watch.js')} */ (require('./watch.js')).watchBuild(onReady, refusal)
    onReady(addon)
    return { problem: () => undefined, dispose() {} }
  } catch (error) {
    const { describe } = /** @type {typeof import('./describe.js')} */ (require('./describe.js'))
    return { problem: (language) => describe({ kind: 'error', error }, language), dispose() {} }
  }
}
