/**
 * Decides which files a mesh or a config may name without the user's consent. Either may have been downloaded, and what
 * it names ends up on screen and in shipped GLBs.
 */
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { InputError } from '../../../shared/errors'
import { findAbove } from '../files/find-above'
import { hostOf, isOnOtherHost } from '../files/network-path'
import { followLinks, isWithin } from '../files/within'
import { trustedFolders } from './trusted-folders'

const PROJECT_MARKS = ['configs', 'project.godot', '.git']

/** Whether `owner`, a mesh or a config, may use a file that exists. Links count as what they lead to. */
export function mayRead(owner: string, file: string): boolean {
  const [home, target] = [followLinks(dirname(owner)), followLinks(file)]
  if (dirname(target) === home) return true
  // Projects nest, as a workspace does in its game's repo.
  const isProject = (folder: string): boolean => PROJECT_MARKS.some((mark) => existsSync(join(folder, mark)))
  const project = findAbove(home, (folder) => isWithin(folder, target) && isProject(folder))
  // A folder that holds all of the user's files does not count as a project.
  if ([home, project].some((near) => near && isWithin(near, target) && !isWithin(near, followLinks(homedir()))))
    return true
  const { folders, readable } = trustedFolders.readNow()
  // Scripts that are allowed to run can read anything already.
  return readable.some((folder) => isWithin(folder, target)) || folders.some((folder) => isWithin(folder, home))
}

export function requireReadable(owner: string, file: string | undefined): void {
  if (file && existsSync(file) && !mayRead(owner, file)) throw outOfReach(owner, file)
}

export function outOfReach(owner: string, file: string): InputError {
  const path = followLinks(file)
  return refusal(owner, `It uses ${path}, which is outside its own folder and its project.`, dirname(path))
}

/** Folders on the computers that `owner` may name: its own, and those that the user has allowed. */
export function knownPlaces(owner: string): string[] {
  return [resolve(owner), ...trustedFolders.readNow().readable]
}

/** Whether Windows would have to ask a computer that the user has not chosen. Nothing is looked up. */
export function isStrangeHost(owner: string, path: string): boolean {
  return process.platform === 'win32' && hostOf(path) !== undefined && isOnOtherHost(path, knownPlaces(owner))
}

export function requireKnownHost(owner: string, path: string): void {
  if (!isStrangeHost(owner, path)) return
  throw refusal(owner, `It names ${path}, and opening that would sign you in to another computer.`, dirname(path))
}

/**
 * Allows or forbids reading from a folder, and returns the folder as it is stored. Call it only for a folder that the
 * user has named or agreed to.
 */
export async function setReadable(folder: string, isAllowed: boolean): Promise<string> {
  const path = hostOf(folder) === undefined ? followLinks(folder) : resolve(folder)
  await trustedFolders.update((stored) => ({
    ...stored,
    readable: [...stored.readable.filter((other) => other !== path), ...(isAllowed ? [path] : [])],
  }))
  return path
}

function refusal(file: string, message: string, folderToAllow: string): InputError {
  const fix = `If you trust it, run: garment allow "${folderToAllow}". Or use a copy that lies beside this file.`
  return new InputError({ file, message, fix, folderToAllow })
}
