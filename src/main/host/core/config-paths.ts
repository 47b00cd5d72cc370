/** A config names files to read and folders to write, so text from the page is held to what the user opened. */
import { join } from 'node:path'
import { isWithin } from '../../../engine/io/files/within'
import { parentPath, readConfigFile } from '../../../engine/project/config/chain'
import { absolutePath, isPathEntry } from '../../../engine/project/config/paths'
import { innerPaths } from '../../../engine/project/config/wear-over'
import { listConfigs } from '../../../engine/project/workspace/list-configs'
import type { Finding } from '../../../shared/config/finding'
import { formatPath, type KeyPath } from '../../../shared/config/json'
import { entriesOf } from '../../../shared/config/shape'
import { InputError } from '../../../shared/errors'
import type { Host } from './host'

interface NamedPath {
  key: KeyPath
  path: string
}

/** Lists the paths that a config's text names. Text that does not parse names none, since no run could use it. */
async function pathsIn(workspace: string, configPath: string, text?: string): Promise<NamedPath[]> {
  const file = await readConfigFile(configPath, text).catch(() => undefined)
  if (!file) return []
  const parent = parentPath(file, workspace)
  const named = [...entriesOf(file.json)].filter(isPathEntry).flatMap(({ path: key, value }) =>
    [value]
      .flat()
      .filter((path) => typeof path === 'string')
      .map((path) => ({ key, path: absolutePath(path, workspace) })),
  )
  const inner = innerPaths(file.json.wear_over, configPath, workspace).map((path) => ({ key: ['wear_over'], path }))
  return [...(parent ? [{ key: ['extends'], path: parent }] : []), ...inner, ...named]
}

export const namesConfigs = (key: KeyPath): boolean => key[0] === 'extends' || key[0] === 'wear_over'

async function isOpened(host: Host, { key, path }: NamedPath): Promise<boolean> {
  // Another config names paths in its turn, and only those under `configs/` have been held to this rule.
  if (namesConfigs(key) && !isWithin(join(host.workspace, 'configs'), path)) return false
  return host.access.allows(path)
}

/**
 * The paths in a config's text that the user has not opened. Opening a workspace opens what its configs on disk
 * name, each for the same use: an output folder in the game's repo does not become a source.
 */
async function strangePaths(host: Host, configPath: string, text: string): Promise<NamedPath[]> {
  const { workspace } = host
  let strange: NamedPath[] = []
  for (const named of await pathsIn(workspace, configPath, text))
    if (!(await isOpened(host, named))) strange.push(named)
  if (strange.length === 0) return []
  for (const other of [configPath, ...(await listConfigs(workspace))]) {
    const known = await pathsIn(workspace, other)
    strange = strange.filter(
      ({ key, path }) => !known.some((one) => one.key.at(-1) === key.at(-1) && one.path === path),
    )
    if (strange.length === 0) break
  }
  return strange
}

const OUTSIDE = 'This is outside what you have opened.'

function fixFor(host: Host): string {
  return host.platform.confirm
    ? 'Choose it with the folder button, or allow it when you save.'
    : 'Start garment ui with --allow and its folder, or edit the file itself.'
}

/** Returns a finding for the forms at each path that the user has not opened. The caller must not read those paths. */
export async function pathFindings(host: Host, configPath: string, text: string): Promise<Finding[]> {
  const strange = await strangePaths(host, configPath, text)
  return strange.map(({ key }) => ({
    ...{ severity: 'warning', path: key, place: formatPath(key), file: configPath },
    ...{ message: OUTSIDE, fix: fixFor(host) },
  }))
}

/** Throws unless the user agrees to each unopened path, in a dialog that the page cannot answer. */
export async function requireOpenedPaths(host: Host, configPath: string, text: string): Promise<void> {
  const strange = await strangePaths(host, configPath, text)
  if (strange.length === 0) return
  const isAllowed = await host.platform.confirm?.({
    question: 'Let this config use files outside the workspace?',
    detail: strange.map(({ key, path }) => `${formatPath(key)}: ${path}`).join('\n'),
    action: 'Allow and save',
  })
  if (isAllowed) return
  throw new InputError({ file: configPath, place: formatPath(strange[0].key), message: OUTSIDE, fix: fixFor(host) })
}
