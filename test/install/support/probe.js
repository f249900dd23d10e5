// Calls an installed package's loader, as dsh would, and answers each message with what has come of it.
import { pathToFileURL } from 'node:url'

process.execPath = process.env.PROBE_NODE ?? process.execPath
process.on('SIGTERM', () => process.exit())

const { loadAddon } = await import(pathToFileURL(`${process.argv[2]}/lib/loader/index.js`))
let readyCalls = 0
const loading = loadAddon((addon) => {
  if (process.env.PROBE_THROWS) throw new Error('the plugin could not start')
  if (typeof addon.runCli === 'function') readyCalls += 1
})
const atOnce = readyCalls > 0

process.on('message', (order) => {
  if (order === 'leave') return process.disconnect()
  if (order === 'dispose') loading.dispose()
  process.send({ atOnce, readyCalls, en: loading.problem('en'), zh: loading.problem('zh') })
})
process.send('started')
