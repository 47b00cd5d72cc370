import { readConfigFile } from '../../project/config/chain'
import { absolutePath } from '../../project/config/paths'
import type { Resolution } from '../../project/config/resolve'
import { findConfigsFolder } from '../../project/config/workspace'
import { listConfigs } from '../../project/workspace/list-configs'

/** The config that a file extends. It is known even when the two together do not resolve. */
export async function parentOf(configPath: string, workspace: string): Promise<string | undefined> {
  const named = (await readConfigFile(configPath).catch(() => undefined))?.json.extends
  return typeof named === 'string' ? absolutePath(named, findConfigsFolder(configPath, workspace)) : undefined
}

/** Whether a config says enough to be run, rather than only to be extended. */
export function isWholeGarment({ config }: Resolution): boolean {
  return Boolean(config.source || config.md) && Object.keys(config.parts).length > 0
}

export async function extendedConfigs(workspace: string): Promise<Set<string | undefined>> {
  const parents = new Set<string | undefined>()
  for (const configPath of await listConfigs(workspace)) parents.add(await parentOf(configPath, workspace))
  return parents
}
