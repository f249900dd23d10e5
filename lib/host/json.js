/** @import { Json } from '../addon.js' */

/** @type {<T>(value: T) => Json<T>} */
export const toJson = (value) => JSON.stringify(value ?? null)

/** @type {<T>(json: Json<T>) => T} */
export const fromJson = (json) => JSON.parse(json)
