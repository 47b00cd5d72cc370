/** Which names a garment may take, and the files that go by its name. */
import { existsSync } from 'node:fs'
import { basename, dirname, extname, join } from 'node:path'
import { fileNameFault } from '../../../shared/config/file-name'
import { InputError } from '../../../shared/errors'
import { lockHolder } from '../../io/files/lock'
import { type ConfigFile, garmentName, readConfigFile } from '../config/chain'
import { lockFolder } from '../work/work-state'
import { type FileChange, move } from './file-changes'
import { listConfigs } from './list-configs'

/** Letter case is ignored everywhere, since Windows ignores it. */
export const isSamePath = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase()

export const siblingPath = (path: string, name: string): string => join(dirname(path), `${name}${extname(path)}`)

/** Reads the workspace's other configs. One that cannot be read is still listed, since its file name is taken. */
export async function readOthers(workspace: string, except?: string): Promise<ConfigFile[]> {
  const files: ConfigFile[] = []
  for (const path of await listConfigs(workspace)) {
    if (path !== except) files.push(await readConfigFile(path).catch(() => ({ path, text: '', json: {} })))
  }
  return files
}

/** The config that has this path or this name, if one has. */
export function holderOf(name: string, path: string, others: ConfigFile[]): ConfigFile | undefined {
  return others.find((other) => isSamePath(other.path, path) || isSamePath(String(garmentName(other)), name))
}

export function checkFree(name: string, path: string, others: ConfigFile[]): void {
  const fault = fileNameFault(name) ?? (name.startsWith('.') && 'starts with a dot, which hides a file')
  if (fault) throw new InputError({ message: `The name "${name}" ${fault}.`, fix: 'Use letters, digits, _ and -.' })
  const taken = holderOf(name, path, others)
  if (!taken) return
  throw new InputError({ message: `${basename(taken.path)} already has the name "${name}".`, fix: 'Choose another.' })
}

/** A garment's results, drapes, hand edits and sign-off record. */
function pathsNamed(workspace: string, name: string): string[] {
  return [
    ...['work', 'drapes', 'edits'].map((folder) => join(workspace, folder, name)),
    join(workspace, 'signoffs', `${name}.json`),
  ]
}

/** The files under a garment's name, ready to be moved. There are none if another config shares the name. */
export function ownPaths(workspace: string, file: ConfigFile, others: ConfigFile[]): string[] {
  const name = String(garmentName(file))
  if (fileNameFault(name) || others.some((other) => isSamePath(String(garmentName(other)), name))) return []
  if (lockHolder(lockFolder(join(workspace, 'work', name))))
    throw new InputError({ message: `${name} is running.`, fix: 'Let it finish first.' })
  return pathsNamed(workspace, name).filter((path) => existsSync(path))
}

/**
 * Checks a garment's new name, and gives the moves that take its files there. The sign-off record moves too: the new
 * name voids it, but it still protects the signed GLBs, and must not pass to a later garment of the old name.
 */
export function movesToName(workspace: string, file: ConfigFile, name: string, others: ConfigFile[]): FileChange[] {
  checkFree(name, siblingPath(file.path, name), others)
  const own = ownPaths(workspace, file, others)
  const targets = pathsNamed(workspace, name)
  return pathsNamed(workspace, String(garmentName(file))).flatMap((from, at) => {
    const to = targets[at]
    if (!isSamePath(from, to) && existsSync(to)) {
      throw new InputError({ file: to, message: 'Results under this name already exist.', fix: 'Choose another name.' })
    }
    return own.includes(from) && from !== to ? [move(from, to)] : []
  })
}
