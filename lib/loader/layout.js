// Where a build keeps its files.
import os from 'node:os'
import path from 'node:path'

/** This plugin's folder in dsh's home, which is found as dsh finds it. */
export function pluginHome() {
  const named = process.env.DSH_HOME?.trim() ? process.env.DSH_HOME : '~/.dsh'
  return path.resolve(named.replace(/^~(?=$|[/\\])/, () => os.homedir()), 'auto-review')
}

/**
 * What a build's folder holds. Only `work` is large, and it goes when the build ends.
 * @param {string} folder
 */
export function layout(folder) {
  const work = path.join(folder, 'work')
  return {
    addon: path.join(folder, 'auto-review.node'),
    work,
    source: path.join(work, 'source'),
    target: path.join(work, 'target'),
    temp: path.join(work, 'temp'),
  }
}
