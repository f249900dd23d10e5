import { randomUUID } from 'node:crypto'

export const text = (value) => [{ type: 'text', text: value }]

export const message = (role, source, content) => ({ id: randomUUID(), role, source, content })

/** `said` is the person's text, or `{ text, source }` for a message from anyone else. */
export const userMessage = (said) => message('user', said.source ?? { kind: 'user' }, text(said.text ?? said))
