// The reference page lists exactly the keys that exist, with their real defaults, in both languages.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import schema from '../../lib/host/settings.schema.json' with { type: 'json' }

function* leaves({ properties = {} }, prefix = '') {
  for (const [name, key] of Object.entries(properties)) {
    if (key.properties) yield* leaves(key, `${prefix}${name}.`)
    else yield [prefix + name, key]
    if (key.items) yield* leaves(key.items, `${prefix}${name}[].`)
  }
}

const asYaml = (value) => (Array.isArray(value) ? `[${value.join(', ')}]` : String(value) || '\'\'')

for (const page of ['configuration.md', 'configuration.zh.md']) {
  const text = fs.readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8')
  const rows = [...text.matchAll(/^\| `([^`]+)` \| `([^`]+)` \| (.+) \|$/gm)]

  test(`${page} has every key once, with its default`, () => {
    const expected = [...leaves(schema)].map(([name, key]) => [name, asYaml(key.default)])

    assert.deepEqual(rows.map(([, name, shown]) => [name, shown]).sort(), expected.sort())
  })

  test(`${page} explains every choice`, () => {
    for (const [name, key] of leaves(schema)) {
      const meaning = rows.find((row) => row[1] === name)[3]
      for (const choice of key.enum ?? []) assert.ok(meaning.includes(`\`${choice}\``), `${name}: ${choice}`)
    }
  })
}
