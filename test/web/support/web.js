// A real `dsh web` behind the scripted model, and a browser to visit it with.
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { createHome, escalate, until } from '../../support/index.js'
import { launchBrowser } from './browser.js'
import { Visit } from './visit.js'

/** Marks the host's welcome notice as read. */
const WELCOMED = { 'ui-onboarding': { welcomeNoticeVersion: '2026-08-13.1' } }

class Web {
  #browser
  #visits = new Set()
  url

  constructor(home) {
    this.home = home
    this.model = home.model
  }

  /** Calls dsh's API or ours as the page does, and returns `{ ok, value, error }`. */
  async call(channel, method, payload) {
    const body = JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload })
    const response = await fetch(`${this.url}/${channel}/${method}`, { method: 'POST', headers: { 'content-type': 'application/json' }, body })
    return (await response.json()).result
  }

  /** Replaces this plugin's settings through the host's own API, which returns once they are in force. */
  async setSettings(section) {
    const result = await this.call('api', 'settings.replace', { ns: 'dsh-auto-review', section: this.home.fill(section) })
    if (!result.ok) throw new Error(result.error.message)
  }

  /** What the person has set, as dsh's API shows it. */
  async savedSettings() {
    const { value } = await this.call('api', 'settings.describe', {})
    return value.namespaces.find(({ ns }) => ns === 'dsh-auto-review').user
  }

  /** A harmless call that the sandbox would stop, and the file that it writes. */
  writingOutside(name) {
    const file = path.join(this.home.outside, name)
    return { file, call: escalate(`echo ok > ${file}`) }
  }

  settingsFile() {
    return fs.readFileSync(path.join(this.home.dshHome, 'settings.yaml'), 'utf8')
  }

  /** Opens the UI in a browser profile of its own, until the end of the test `t`, or with null until dsh stops. */
  async visit(t, options) {
    this.#browser ??= launchBrowser()
    const visit = await Visit.open(await this.#browser, this, options)
    this.#visits.add(visit)
    t?.after(() => this.#leave(visit))
    return visit
  }

  async dispose() {
    try {
      for (const visit of this.#visits) await this.#leave(visit)
    } finally {
      await this.#browser?.then((browser) => browser.close(), () => {})
      await this.home.dispose()
    }
  }

  #leave(visit) {
    this.#visits.delete(visit)
    return visit.close()
  }
}

/** Takes what `createHome` takes, with `settings` as an object, and more `args` for dsh. */
export async function startWeb(t, { settings, args = [], ...options } = {}) {
  const file = JSON.stringify({ ...WELCOMED, 'dsh-auto-review': settings })
  const home = await createHome(null, { ...options, profile: 'web', settings: file })
  const web = new Web(home)
  t?.after(() => web.dispose())
  const { child, output } = home.start(['--no-open', '--port', '0', ...args])
  web.url = await until(() => {
    if (child.exitCode !== null) throw new Error(`dsh exited\n${output.stdout}${output.stderr}`)
    return output.stdout.match(/(http:\/\/\S+)\s/)?.[1]
  })
  await web.call('api', 'workspace.create', { path: home.workspace })
  return web
}
