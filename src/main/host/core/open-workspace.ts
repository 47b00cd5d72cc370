import { stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { followLinks } from '../../../engine/io/files/within'
import { InputError } from '../../../shared/errors'
import type { Host } from './host'

const RECENT_COUNT = 8

export async function isWorkspace(folder: string): Promise<boolean> {
  return (await stat(join(folder, 'configs')).catch(() => undefined))?.isDirectory() ?? false
}

/** Opens a workspace, given itself, its `configs` folder or the repo that holds it as `clothing`. */
export async function openWorkspace(host: Host, chosen: string): Promise<void> {
  const candidates = [chosen, join(chosen, 'clothing')]
  if (basename(chosen).toLowerCase() === 'configs') candidates.push(dirname(chosen))
  const index = (await Promise.all(candidates.map(isWorkspace))).indexOf(true)
  if (index < 0) {
    throw new InputError({
      file: chosen,
      message: 'There is no workspace here: a workspace has a configs folder.',
      fix: 'Choose another folder, or make a new workspace.',
    })
  }
  const folder = followLinks(candidates[index])
  host.setWorkspace(folder)
  // If the settings cannot be saved, the workspace still opens, and is only missing from the recent list.
  await host
    .updateSettings((settings) => ({
      ...settings,
      recentWorkspaces: [...new Set([folder, ...settings.recentWorkspaces])].slice(0, RECENT_COUNT),
    }))
    .catch(() => undefined)
}

/** Opens the folder named at launch, or else the last one used if it is still there. */
export async function openFirstWorkspace(host: Host, named: string | undefined): Promise<void> {
  if (named) return openWorkspace(host, named)
  const [last] = (await host.settings()).recentWorkspaces
  if (last && (await isWorkspace(last))) host.setWorkspace(last)
}
