// Waits inside dsh for the addon that is being built.
import { Build } from './build.js'
import { describe } from './describe.js'

const POLL_MS = 1000

/**
 * @param {(addon: any) => void} onReady
 * @param {unknown} refusal Why a prebuilt addon did not load.
 * @returns {import('./index.js').Loading}
 */
export function watchBuild(onReady, refusal) {
  const build = new Build({ refusal })
  /** @type {import('./build.js').Problem | undefined} */
  let problem
  /** @type {NodeJS.Timeout | undefined} */
  let timer

  // It goes on after a failure: the person may install Rust, or build by hand, while dsh runs.
  function poll() {
    try {
      const state = build.advance()
      problem = state.kind === 'ready' ? undefined : state
      if (state.kind === 'ready') onReady(state.addon)
      else timer = setTimeout(poll, POLL_MS).unref()
    } catch (error) {
      problem = { kind: 'error', error }
    }
  }

  poll()
  return { problem: (language) => problem && describe(problem, language), dispose: () => clearTimeout(timer) }
}
