// Serves page/ as it is written: browsers load ES modules themselves, so nothing is bundled.
import { readdirSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

const FOLDER = fileURLToPath(new URL('page', import.meta.url))
const TYPES = new Map([
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
])

/**
 * Gives each file a route of its own, so that no request ever names a path.
 * @param {any} ctx A host context that has the `webServer` service.
 */
export function servePage(ctx) {
  for (const name of readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })) {
    const type = TYPES.get(path.extname(name))
    if (!type) continue
    /** @type {import('node:http').RequestListener} */
    const handler = async (_request, response) => {
      const body = await readFile(path.join(FOLDER, name))
      response.writeHead(200, { 'content-type': type, 'cache-control': 'no-cache' }).end(body)
    }
    const address = `/dsh-auto-review-page/${name.replaceAll(path.sep, '/')}`
    ctx.effect(() => ctx.webServer.register({ kind: 'exact', path: address, handler }))
  }
}
