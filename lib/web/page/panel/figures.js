// The two cards above the decisions.
import { h, useWords } from '../host.js'

/** @import { PanelView } from '../../types.js' */

const DECIDERS = /** @type {const} */ (['rules', 'reuse', 'reviewer', 'you'])
const TOKENS = /** @type {const} */ (['input', 'cached', 'output'])

/**
 * One bar, shared out among the deciders. The figures below it say the same in words.
 * @param {PanelView['counts']} counts
 */
export function Deciders(counts) {
  const words = useWords().panel
  const shares = DECIDERS.filter((who) => counts[who] > 0).map((who) => h('span', { key: who, 'data-by': who, style: { flexGrow: counts[who] } }))
  return h(
    'figure',
    { className: 'ar-card' },
    h('figcaption', null, words.whoDecided),
    h('div', { className: 'ar-bar', 'aria-hidden': true }, shares),
    h('dl', null, ...DECIDERS.map((who) => h(Figure, { label: words.deciders[who], value: counts[who], by: who }))),
  )
}

/** @param {PanelView['tokens']} tokens */
export function Tokens(tokens) {
  const words = useWords().panel
  return h(
    'figure',
    { className: 'ar-card' },
    h('figcaption', null, words.tokensUsed),
    h('dl', null, ...TOKENS.map((kind) => h(Figure, { label: words.tokens[kind], value: tokens[kind] }))),
  )
}

/** @param {{ label: string, value: number, by?: string }} props */
function Figure({ label, value, by }) {
  return h('div', null, h('dt', { 'data-by': by }, label), h('dd', null, value.toLocaleString(useWords().locale)))
}
