import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError } from '../../shared/errors'

export type Engine = 'builtin' | 'studio'

/** The nearest folder that passes a test, from this one up to the root. */
export function findAbove(folder: string, test: (folder: string) => boolean): string | undefined {
  for (let current = resolve(folder); ; current = dirname(current)) {
    if (test(current)) return current
    if (dirname(current) === current) return undefined
  }
}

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

/** Configs that sit beside a studio's scripts were tuned on those scripts. */
export function defaultEngine(workspace: string): Engine {
  return existsSync(join(workspace, 'garment_pipeline.py')) ? 'studio' : 'builtin'
}
