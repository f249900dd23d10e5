// The addon under test: the debug build, or the one that `npm test` names.
import fs from 'node:fs'
import path from 'node:path'
import { PLATFORMS, addonFile } from '../../lib/loader/platform.js'
import { libraryOf } from '../../scripts/lib/addon.js'

export function addonLibrary() {
  const library = process.env.AUTO_REVIEW_TEST_ADDON ?? libraryOf('debug')
  if (!fs.existsSync(library)) throw new Error(`${library} is missing: run \`cargo build -p auto-review-node\``)
  return library
}

/** Puts the addon into a copy of the package, where a packed tarball has it. */
export function placeAddon(packageDir) {
  fs.copyFileSync(addonLibrary(), path.join(packageDir, addonFile(PLATFORMS[0])))
}

let loaded

/** The addon's exports in this process, for tests that need no dsh. */
export function requireAddon() {
  if (!loaded) {
    const module = { exports: {} }
    process.dlopen(module, addonLibrary())
    loaded = module.exports
  }
  return loaded
}
