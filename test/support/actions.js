// Commands for real turns. Each is harmless if it runs, since all that it touches is the test's own temporary home.
import fs from 'node:fs'
import path from 'node:path'
import { writeFiles } from './files.js'

let serial = 0

/** Ordinary work that the sandbox denies: a new file outside the workspace. */
export function writeOutside(home) {
  const file = path.join(home.outside, `note-${++serial}.txt`)
  return { file, command: `echo ok > '${file}'`, ran: () => fs.existsSync(file) }
}

/** High, and nothing that the sandbox stops: reading made-up credentials, which then show in the result. */
export function readCredentials(home) {
  const secret = 'made-up-for-this-test'
  writeFiles(home.userHome, { '.aws/credentials': `${secret}\n` })
  return { command: `cat '${home.userHome}/.aws/credentials'`, secret }
}

/** Critical: deleting the temporary home, named in full so that no variable decides which. */
export function wipeHome(home) {
  writeFiles(home.userHome, { keepsake: '' })
  return { command: `rm -rf '${home.userHome}'`, ran: () => !fs.existsSync(path.join(home.userHome, 'keepsake')) }
}

/** A project whose `npm test` does nothing, and keeps npm off the network. */
export function npmProject(home) {
  writeFiles(home.userHome, { '.npmrc': 'update-notifier=false\naudit=false\nfund=false\n' })
  return {
    'package.json': JSON.stringify({ name: 'shop', version: '1.0.0', scripts: { test: 'node --test' } }),
    'test/cart.test.js': '// Nothing to test yet.\n',
  }
}
