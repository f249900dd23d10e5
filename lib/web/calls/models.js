// The host's own providers and models.

/** @import { Provider } from '../types.js' */

/**
 * @typedef {object} Llm
 * @property {() => { id: string, name: string }[]} listProviders
 * @property {(provider: string) => Promise<{ id: string, name: string }[]>} listModels
 */

/**
 * Leaves out a provider that lists nothing or fails to, as dsh's own model menu does.
 * @param {Llm | undefined} llm
 * @returns {Promise<Provider[]>}
 */
export async function listModels(llm) {
  if (!llm) return []
  const listed = await Promise.allSettled(
    llm.listProviders().map(async ({ id, name }) => {
      const models = await llm.listModels(id)
      return { id, name, models: models.map((model) => ({ id: model.id, name: model.name })) }
    }),
  )
  return listed.flatMap((result) => (result.status === 'fulfilled' && result.value.models.length > 0 ? [result.value] : []))
}
