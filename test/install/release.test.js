import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { addonFile } from '../../lib/loader/platform.js'
import { MANIFEST, ROOT, readJson } from '../../scripts/lib/project.js'
import { launch, writeFiles } from '../support/index.js'
import { copyCheckout } from './support/checkout.js'

const PLATFORMS = fs.readdirSync(path.join(ROOT, 'npm'))
const read = (name) => fs.readFileSync(path.join(ROOT, name), 'utf8')

test('the package has no install script, and no dependency that is not yet published', () => {
  assert.deepEqual(['preinstall', 'install', 'postinstall', 'prepare'].filter((name) => name in MANIFEST.scripts), [])
  assert.equal(MANIFEST.optionalDependencies, undefined)
})

test('the crates have the package\'s version, and the workflow builds each platform package', () => {
  assert.equal(read('Cargo.toml').match(/^version = "(.+)"/m)[1], MANIFEST.version)
  assert.deepEqual([...read('.github/workflows/release.yml').matchAll(/\{ platform: ([\w-]+)/g)].map(([, name]) => name).sort(), PLATFORMS)
  for (const platform of PLATFORMS) {
    const { name, main, files, os, cpu } = readJson(path.join(ROOT, 'npm', platform, 'package.json'))
    assert.deepEqual([name, main, files], [`${MANIFEST.name}-${platform}`, addonFile(platform), [main]])
    assert.ok(platform.startsWith(`${os}-${cpu}`))
  }
})

test('a release names the platform packages, once the tag is right and each has its addon', async (t) => {
  const checkout = copyCheckout(t)
  const prepare = (tag) => launch(['scripts/release.js', 'prepare', tag, 'https://git.example.com/project'], { cwd: checkout }).exited
  assert.match((await prepare('v0.0.0')).stderr, /the tag is v0\.0\.0/)
  assert.match((await prepare(`v${MANIFEST.version}`)).stderr, /has no addon/)

  for (const platform of PLATFORMS) writeFiles(checkout, { [`npm/${platform}/${addonFile(platform)}`]: '' })
  assert.equal((await prepare(`v${MANIFEST.version}`)).code, 0)
  for (const platform of PLATFORMS) assert.equal(readJson(path.join(checkout, 'npm', platform, 'package.json')).version, MANIFEST.version)
  const { optionalDependencies } = readJson(path.join(checkout, 'package.json'))
  assert.deepEqual(Object.entries(optionalDependencies), PLATFORMS.map((platform) => [`${MANIFEST.name}-${platform}`, MANIFEST.version]))
})
