// The rows that each change one setting, at once.
import { Count, Message, Row, Select, Switch, choices } from '../controls.js'
import { useAction } from '../hooks.js'
import { h, useWords } from '../host.js'

/** @import { ReactNode } from 'react' */
/** @import { Options } from '../../types.js' */
/** @import { Labelled } from '../controls.js' */
/** @typedef {{ options: Options, refresh: () => void }} Shared */
/** @typedef {(value: Options[keyof Options]) => Promise<void>} Setter */

/** @param {{ name: keyof Options, refresh: () => void, control: (labelled: Labelled, set: Setter) => ReactNode }} props */
function OptionRow({ name, refresh, control }) {
  const { label, hint } = useWords().options[name]
  const save = useAction('settings/setOption', refresh)
  /** @type {Setter} */
  const set = (value) => save.run({ name, value })
  return h(Row, { label, hint, control: (labelled) => control(labelled, set) }, h(Message, { tone: 'error', text: save.error }))
}

/** @param {Shared & { name: 'enabled' | 'guard' }} props */
export function SwitchRow({ name, options, refresh }) {
  return h(OptionRow, { name, refresh, control: (labelled, set) => h(Switch, { ...labelled, checked: options[name], onChange: set }) })
}

/** @param {Shared & { name: 'maxAutoPerMinute' | 'maxAutoPerHour' | 'maxConcurrent', min: number }} props */
export function CountRow({ name, min, options, refresh }) {
  return h(OptionRow, { name, refresh, control: (labelled, set) => h(Count, { ...labelled, min, value: options[name], onChange: set }) })
}

/** @param {Shared} props */
export function UnsureRow({ options, refresh }) {
  const entries = choices(useWords().options.onRefer.choices)
  return h(OptionRow, {
    name: 'onRefer',
    refresh,
    control: (labelled, set) => h(Select, { ...labelled, value: options.onRefer, onChange: set }, entries),
  })
}

/**
 * Someone who is never asked is not asked about a failure either, so then this row has no say.
 * @param {Shared} props
 */
export function FailureRow({ options, refresh }) {
  const entries = choices(useWords().options.denyOnReviewerError.choices)
  const disabled = options.onRefer === 'deny'
  const value = disabled || options.denyOnReviewerError ? 'stop' : 'ask'
  return h(OptionRow, {
    name: 'denyOnReviewerError',
    refresh,
    control: (labelled, set) => h(Select, { ...labelled, value, disabled, onChange: (choice) => set(choice === 'stop') }, entries),
  })
}
