import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { isFolder } from '../config/workspace'

const CONFIG_FILE = /\.jsonc?$/i

/** Every config under `configs/`, or in the workspace's own folder when it has none. Hidden files are left out. */
export async function listConfigs(workspace: string): Promise<string[]> {
  const configs = join(workspace, 'configs')
  return (await (isFolder(configs) ? configsIn(configs, true) : configsIn(workspace, false))).sort()
}

async function configsIn(folder: string, isRecursive: boolean): Promise<string[]> {
  const entries = (await readdir(folder, { withFileTypes: true })).filter(({ name }) => !name.startsWith('.'))
  const found = entries.map((entry) => {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) return isRecursive ? configsIn(path, true) : []
    return CONFIG_FILE.test(entry.name) ? [path] : []
  })
  return (await Promise.all(found)).flat()
}
