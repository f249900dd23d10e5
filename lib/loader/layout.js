import path from 'node:path'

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
