// The "Reviewer model" row in Settings → General.
import { Message } from '../controls.js'
import { useAnswer } from '../hooks.js'
import { h } from '../host.js'
import { ModelRow } from './model-row.js'

export function GeneralRow() {
  const { value: view, error, refresh } = useAnswer('settings/read', {}, { live: true })
  if (view?.current) return h(ModelRow, { ...view.current, refresh })
  const problem = view?.problem ?? error
  return problem ? h('div', { className: 'ar-row' }, h(Message, { tone: 'error', text: problem })) : null
}
