// Runs a script under the pinned Node, with pnpm on PATH, whichever Node started this.
import { spawnSync } from 'node:child_process'
import { main } from './lib/project.js'
import { node, toolPath } from './lib/toolchain.js'

await main(() => {
  process.exitCode = spawnSync(node(), process.argv.slice(2), { stdio: 'inherit', env: { ...process.env, PATH: toolPath() } }).status ?? 1
})
