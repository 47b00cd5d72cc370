/** The app runs a folder's scripts only once its user has agreed. At a terminal, typing the command is that consent. */
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads'
import { InputError } from '../../../shared/errors'
import { followLinks } from '../../io/files/within'
import { trustedFolders } from '../../io/trust/trusted-folders'

const ASKS = 'asks before running scripts'

/** Requires consent before a folder's scripts run, in this thread and in every worker that it starts from now on. */
export function askBeforeScripts(): void {
  setEnvironmentData(ASKS, true)
}

export async function isTrusted(workspace: string): Promise<boolean> {
  return !getEnvironmentData(ASKS) || (await trustedFolders.read()).folders.includes(followLinks(workspace))
}

export async function setTrusted(workspace: string, isAllowed: boolean): Promise<void> {
  const folder = followLinks(workspace)
  await trustedFolders.update(({ folders, ...others }) => ({
    ...others,
    folders: [...folders.filter((other) => other !== folder), ...(isAllowed ? [folder] : [])],
  }))
}

export async function requireTrust(workspace: string): Promise<void> {
  if (await isTrusted(workspace)) return
  const message = "You have not allowed this folder's scripts to run."
  throw new InputError({ file: workspace, message, fix: 'Run the garment, and allow them when you are asked.' })
}
