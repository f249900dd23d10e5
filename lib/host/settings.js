// Where dsh keeps this plugin's settings.
//
// Up to dsh 0.1.6 they are a section of settings.yaml, laid over the row's config. From 0.1.7 the row's config is all
// there is, and dsh edits it in place. Either way the section goes to Rust as it was typed: Rust alone judges it.

import jsonSchema from './settings.schema.json' with { type: 'json' }

const NAMESPACE = 'dsh-auto-review'
/** dsh edits a config in place if it is an object with this method. */
const REWRITE = Symbol.for('cosmokit.volatile.write')
/** @type {Record<string, string | undefined>} */
const HOST_TYPES = { object: 'object', boolean: 'boolean', integer: 'number', string: 'string' }

/**
 * @typedef {{ type: string, description?: string, default?: unknown, writeOnly?: boolean, properties?: Record<string, Key> }} Key
 * @typedef {{ type: string, meta: object, dict?: Record<string, Field> }} Field
 * @typedef {{ section: unknown } | { refused: string } | { invalid: string }} Change
 * @typedef {{ check: (section: unknown) => void, apply: (change: Change) => void }} Hooks
 * @typedef {{ read: () => unknown, write: (patch: object) => Promise<void> }} Store
 */

/** The row's config, as a reference that later hosts rewrite with no reload. It refuses nothing, so dsh always starts. */
export const Config = {
  ...hostSchema({ volatile: true }),
  '~standard': {
    version: 1,
    vendor: 'schemastery',
    /** @param {unknown} config */
    validate: (config) => ({
      value: { get: () => config, [REWRITE]: (/** @type {unknown} */ next) => { config = next } },
    }),
  },
  /** What dsh saves back to the profile. */
  simplify: unwrap,
}

/**
 * Follows the settings. `apply` is first called once it is known where they are; until then there are none to act on.
 *
 * @param {any} ctx the plugin's context
 * @param {unknown} rowConfig
 * @param {Hooks} hooks `check` throws on an invalid section. `apply` gets each accepted `section`, or why one was
 *   `refused` while the last valid one stays, or why it is `invalid` while there has been no valid one
 */
export function bindSettings(ctx, rowConfig, hooks) {
  const gate = new Gate(hooks)
  const row = () => unwrap(rowConfig) ?? {}
  /** @type {Store} */
  let store = unwritable(row, 'dsh has no settings service: change the config of the dsh-auto-review row instead')
  const refresh = () => gate.offer(store.read())

  ctx.inject(['settings'], (/** @type {any} */ scoped) => {
    try {
      store = typeof scoped.settings.register === 'function'
        ? namespaceStore(scoped, row(), gate)
        : { read: row, write: (patch) => scoped.settings.update(ctx.fiber.entry?.options.id ?? NAMESPACE, patch) }
      refresh()
    } catch (error) {
      store = unwritable(row, messageOf(error))
      gate.refuse(error)
    }
  })
  ctx.on('loader/volatile-update', refresh)
  whenNoServiceComes(ctx, refresh)

  return {
    /**
     * Merges a patch into the stored settings. When this resolves, `apply` has had the result.
     * @param {object} patch
     */
    async save(patch) {
      hooks.check(overlay(store.read(), patch))
      await store.write(patch)
      refresh()
    },

    /** What a page may show: every key, as typed or else at its default, and no secret. */
    stored() {
      const section = /** @type {any} */ (store.read())
      return { section: showable(jsonSchema, section), keySaved: Boolean(section.reviewer?.apiKey) }
    },
  }
}

/** Lets valid sections through to `apply`, and tells it once about each invalid one. */
class Gate {
  #hooks
  #hadValid = false
  /** @type {unknown} */
  #inForce
  /** @type {string | undefined} */
  #complaint

  /** @param {Hooks} hooks */
  constructor(hooks) {
    this.#hooks = hooks
  }

  /** @param {unknown} section */
  offer(section) {
    if (section === this.#inForce && this.#complaint === undefined) return
    if (this.fault(section)) return
    this.#hadValid = true
    this.#inForce = section
    this.#complaint = undefined
    this.#hooks.apply({ section })
  }

  /**
   * What is wrong with a section, if anything is. `apply` is told.
   * @param {unknown} section
   */
  fault(section) {
    try {
      this.#hooks.check(section)
    } catch (error) {
      this.refuse(error)
      return error
    }
  }

  /** @param {unknown} error */
  refuse(error) {
    const message = messageOf(error)
    if (message === this.#complaint) return
    this.#complaint = message
    this.#hooks.apply(this.#hadValid ? { refused: message } : { invalid: message })
  }
}

/**
 * A section of settings.yaml.
 * @param {any} ctx
 * @param {unknown} row
 * @param {Gate} gate
 * @returns {Store}
 */
function namespaceStore(ctx, row, gate) {
  let registered = false
  const refresh = () => gate.offer(scope.get())
  // The host's own `base` would let an empty `policy:` wipe the row's policy.
  const schema = Object.assign((/** @type {unknown} */ section) => overlay(row, section), hostSchema({}))

  acceptAnySection(ctx)
  const scope = ctx.settings.register(NAMESPACE, schema, {
    /** @param {unknown} section */
    validate(section) {
      // A throw now would undo the registration, and no edit could mend the section before a restart.
      if (!registered) return
      const fault = gate.fault(section)
      if (fault) throw fault
      // Undoing a refused edit changes nothing for the host, so it calls no watcher.
      queueMicrotask(refresh)
    },
  })
  registered = true
  scope.watch(refresh)
  return { read: () => scope.get(), write: (patch) => scope.update(patch) }
}

/**
 * The host will not show an owner a section that is not a map, and `dsh-auto-review:` with its keys commented out is
 * null. Rules that the person had just removed would stay in force, unreported. So ours is handed over as it is.
 * @param {any} ctx
 */
function acceptAnySection(ctx) {
  const { settings } = ctx
  const { section } = Object.getPrototypeOf(settings)
  if (typeof section !== 'function' || !settings.document) return
  ctx.effect(() => {
    settings.section = (/** @type {string} */ name) =>
      name === NAMESPACE ? settings.document[name] ?? undefined : section.call(settings, name)
    return () => delete settings.section
  })
}

/**
 * @param {() => unknown} read
 * @param {string} why
 * @returns {Store}
 */
function unwritable(read, why) {
  return { read, write: () => Promise.reject(new Error(why)) }
}

/**
 * Rows start in any order, so only when all have started is it certain that none of them brings settings.
 * @param {any} ctx
 * @param {() => void} callback
 */
async function whenNoServiceComes(ctx, callback) {
  let disposed = false
  ctx.effect(() => () => (disposed = true))
  await Promise.allSettled([ctx.get('loader')?.await()])
  // `false` also finds a service that is still loading its file.
  if (!disposed && !ctx.get('settings', false)) callback()
}

/**
 * The parts of a Schemastery schema that dsh reads: enough to list the keys and hide the secret, and no rules.
 * @param {object} meta
 */
function hostSchema(meta) {
  const root = { ...field(jsonSchema), meta }
  const toJSON = () => {
    /** @type {object[]} */
    const refs = []
    /** @type {(node: Field) => number} */
    const number = (node) => refs.push({ ...structuredClone(node), ...node.dict && { dict: mapValues(node.dict, number) } }) - 1
    return { uid: number(root), refs: { ...refs } }
  }
  return { ...root, toJSON }
}

/** @type {(key: Key) => Field} */
function field({ type, description, default: fallback, writeOnly, properties }) {
  if (properties) return { type, meta: { description, loose: true, default: {} }, dict: mapValues(properties, field) }
  const meta = { description, loose: true, ...writeOnly ? { role: 'secret' } : { default: fallback } }
  return { type: HOST_TYPES[type] ?? 'any', meta }
}

/**
 * Unknown keys are left out too: one may be a mistyped secret. A checkbox would take the word `off` for true.
 * @type {(key: Key, value: any) => any}
 */
function showable({ type, properties, default: fallback }, value) {
  if (type === 'boolean') return /^(true|yes|on)$/i.test(value ?? fallback)
  if (!properties) return value ?? fallback
  const open = Object.entries(properties).filter(([, key]) => !key.writeOnly)
  return Object.fromEntries(open.map(([name, key]) => [name, showable(key, value?.[name])]))
}

/**
 * Maps merge, anything else replaces, and a key with nothing after it leaves what is under it.
 * @type {(under: unknown, over: unknown) => unknown}
 */
function overlay(under, over) {
  if (!isMap(under) || !isMap(over)) return over ?? under ?? null
  return { ...under, ...mapValues(over, (value, name) => overlay(Object.hasOwn(under, name) ? under[name] : null, value)) }
}

/** @param {any} config */
function unwrap(config) {
  return config?.[REWRITE] ? config.get() : config
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
function isMap(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error)
}

/**
 * @template From, To
 * @param {Record<string, From>} map
 * @param {(value: From, name: string) => To} change
 * @returns {Record<string, To>}
 */
function mapValues(map, change) {
  return Object.fromEntries(Object.entries(map).map(([name, value]) => [name, change(value, name)]))
}
