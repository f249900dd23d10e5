// Hooks that connect a component to the host side.
import { React, ask, useWords } from './host.js'

/** @import { Calls } from '../types.js' */

const POLL_MS = 1000

/**
 * The answer to a call, asked again in each new language. The last value stays while the call fails.
 * @template {keyof Calls} Call
 * @param {Call} call
 * @param {Calls[Call][0]} input
 * @param {{ live?: boolean }} [options] `live` keeps asking for as long as the component shows.
 */
export function useAnswer(call, input, { live = false } = {}) {
  const [answer, setAnswer] = React.useState(/** @type {{ value?: Calls[Call][1], error?: string }} */ ({}))
  const [round, refresh] = React.useReducer((/** @type {number} */ count) => count + 1, 0)
  React.useEffect(() => {
    let wanted = true
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer
    async function load() {
      const { value, error } = await ask(call, input)
      if (!wanted) return
      setAnswer((last) => ({ value: value ?? last.value, error }))
      if (live) timer = setTimeout(load, POLL_MS)
    }
    void load()
    return () => {
      wanted = false
      clearTimeout(timer)
    }
  }, [call, JSON.stringify(input), live, round, useWords()])
  return { ...answer, refresh }
}

/**
 * A call that the person starts, and how it went. Its outcome is `value` or `error`.
 * @template {keyof Calls} Call
 * @param {Call} call
 * @param {() => void} [onDone] Runs after each call that succeeds.
 */
export function useAction(call, onDone) {
  const [state, setState] = React.useState(/** @type {{ busy?: boolean, value?: Calls[Call][1], error?: string }} */ ({}))
  /** @param {Calls[Call][0]} input */
  async function run(input) {
    setState({ busy: true })
    const outcome = await ask(call, input)
    setState(outcome)
    if (outcome.error === undefined) onDone?.()
  }
  return { ...state, run }
}
