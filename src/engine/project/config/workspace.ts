import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError } from '../../../shared/errors'
import { findAbove } from '../../io/files/find-above'

export type Engine = 'builtin' | 'studio'

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory()
}

function configsAbove(configPath: string): string | undefined {
  return findAbove(dirname(configPath), (folder) => basename(folder).toLowerCase() === 'configs')
}

/** The parent of the nearest `configs/` above a config, else the config's own folder. */
export function findWorkspace(configPath: string, override?: string): string {
  if (!override) return dirname(configsAbove(configPath) ?? resolve(configPath))
  if (isFolder(override)) return resolve(override)
  throw new InputError({ file: override, message: 'There is no such workspace folder.', fix: 'Check --workspace.' })
}

/** The folder that a config's `extends` is relative to. */
export function findConfigsFolder(configPath: string, workspace: string): string {
  const inWorkspace = join(workspace, 'configs')
  return configsAbove(configPath) ?? (isFolder(inWorkspace) ? inWorkspace : dirname(resolve(configPath)))
}

/**
 * Chooses the default backend. Configs that sit beside a studio's scripts were tuned on those scripts, and so use them.
 */
export function defaultEngine(workspace: string): Engine {
  return existsSync(join(workspace, 'garment_pipeline.py')) ? 'studio' : 'builtin'
}

/** The folder that holds `configs/`: this one, or with `searchUp` the nearest above it. */
export function workspaceAround(folder: string, searchUp: boolean): string {
  const hasConfigs = (candidate: string): boolean => isFolder(join(candidate, 'configs'))
  const found = searchUp ? findAbove(folder, hasConfigs) : hasConfigs(folder) && resolve(folder)
  if (found) return found
  throw new InputError({
    file: folder,
    message: 'There is no configs folder here.',
    fix: 'Run this inside a workspace, or name one with --workspace.',
  })
}
