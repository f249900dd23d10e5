// Builds the release addon into the package, for `npm pack`. With --remove, takes it out again:
// left in a checkout, it would go on being loaded after the sources had changed.
import fs from 'node:fs'
import path from 'node:path'
import { PLATFORMS, addonFile } from '../lib/loader/platform.js'
import { buildAddon, hostPlatform } from './lib/addon.js'
import { ROOT, main } from './lib/project.js'

/** @param {string} platform */
const placeOf = (platform) => path.join(ROOT, addonFile(platform))

await main(() => {
  for (const platform of PLATFORMS) fs.rmSync(placeOf(platform), { force: true })
  if (process.argv[2] !== '--remove') fs.copyFileSync(buildAddon('release'), placeOf(hostPlatform()))
})
