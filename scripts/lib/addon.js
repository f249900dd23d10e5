import path from 'node:path'
import { LIBRARY } from '../../lib/loader/platform.js'
import { ROOT, TO_STDERR, run } from './project.js'

export const TARGET = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target')

/** Where cargo leaves the `debug` or `release` addon. */
export const libraryOf = (profile) => path.join(TARGET, profile, LIBRARY)

/** Builds the `debug` or `release` addon, and returns its path. */
export function buildAddon(profile) {
  run('cargo', ['build', '--locked', '-p', 'auto-review-node', '--target-dir', TARGET, ...(profile === 'release' ? ['--release'] : [])], TO_STDERR)
  return libraryOf(profile)
}
