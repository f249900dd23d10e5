// The names that the addon goes by on this machine.

const SYSTEM = `${process.platform}-${process.arch}`
/** @type {Record<string, string[]>} */
const ABIS = { linux: ['-gnu', '-musl'], win32: ['-msvc'] }
/** @type {Record<string, string>} */
const LIBRARIES = { darwin: 'libauto_review_node.dylib', win32: 'auto_review_node.dll' }

/** The platforms that may fit, named as napi-rs does. Trying both C libraries costs less than finding out which is here. */
export const PLATFORMS = (ABIS[process.platform] ?? ['']).map((abi) => SYSTEM + abi)

/** The file that cargo makes of the `auto-review-node` crate. */
export const LIBRARY = LIBRARIES[process.platform] ?? 'libauto_review_node.so'

/** @param {string} platform */
export const addonFile = (platform) => `auto-review.${platform}.node`
