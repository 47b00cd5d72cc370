import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { packageRoot } from '../../src/engine/package-paths'
import { tempFolder } from './temp-folder'

/** Real bodies, clips and garments, kept beside the checkout. Tests that need them skip when they are absent. */
export const sharedPath = (...segments) => join(packageRoot, '..', 'shared', ...segments)
export const dataPath = (...segments) => sharedPath('data', ...segments)
export const hasSharedData = existsSync(dataPath('configs'))

/** A writable workspace holding the named files or folders of the real data. */
export function copyOfData(...entries) {
  const workspace = tempFolder()
  for (const entry of entries) copyWritable(dataPath(entry), join(workspace, entry))
  return workspace
}

export function copyWritable(from, to) {
  if (statSync(from).isDirectory()) {
    for (const name of readdirSync(from)) copyWritable(join(from, name), join(to, name))
    return
  }
  mkdirSync(dirname(to), { recursive: true })
  writeFileSync(to, readFileSync(from))
}
