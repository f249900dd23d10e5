// Chromium, and the coverage of what it runs.
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { runDevTool } from '../../../scripts/lib/programs.js'
import { MANIFEST, ROOT } from '../../../scripts/lib/project.js'
import { TOOLS } from '../../../scripts/lib/toolchain.js'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']

/** Playwright's own Chromium, in `.tools/`. Its installer takes a lock, and does nothing once the browser is there. */
function ownChromium() {
  process.env.PLAYWRIGHT_BROWSERS_PATH = path.join(TOOLS, 'playwright')
  runDevTool('playwright-core', ['install', '--no-shell', '--no-progress', 'chromium'])
  return { channel: 'chromium' }
}

/** The browser that `CHROMIUM` names, else one on PATH, else Playwright's. */
function whichBrowser() {
  const folders = process.env.PATH.split(path.delimiter)
  const executablePath = process.env.CHROMIUM ?? NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(fs.existsSync)
  return executablePath ? { executablePath } : ownChromium()
}

export async function launchBrowser() {
  try {
    const browser = whichBrowser()
    // Only now, as Playwright reads PLAYWRIGHT_BROWSERS_PATH when it loads.
    const { chromium } = await import('playwright-core')
    return await chromium.launch({ ...browser, args: ['--disable-gpu', '--disable-quic'] })
  } catch (cause) {
    throw new Error('These tests need Chromium or Chrome: install one on PATH (on Debian, `apt-get install chromium`), or name it in CHROMIUM.', { cause })
  }
}

/** Our scripts are served as they are written, so an address stands for a source file. */
function sourceOf(url) {
  const { pathname } = URL.parse(url) ?? { pathname: '' }
  if (pathname === `/plugins/${MANIFEST.name}/client.js`) return 'client.js'
  return pathname.match(/^\/dsh-auto-review-(page\/.+)/)?.[1]
}

/** When coverage is being taken, adds the page's to it. Returns what to call before the page closes. */
export async function recordCoverage(page) {
  const folder = process.env.NODE_V8_COVERAGE
  if (!folder) return () => {}
  await page.coverage.startJSCoverage()
  return async () => {
    const result = (await page.coverage.stopJSCoverage()).flatMap(({ url, scriptId, source, functions }) => {
      const file = sourceOf(url) && path.join(ROOT, 'lib/web', sourceOf(url))
      // A test may have served something else in a module's place.
      return file && source === fs.readFileSync(file, 'utf8') ? [{ scriptId, url: pathToFileURL(file).href, functions }] : []
    })
    fs.mkdirSync(folder, { recursive: true })
    fs.writeFileSync(path.join(folder, `coverage-browser-${randomUUID()}.json`), JSON.stringify({ result }))
  }
}
