/** Keeps two garments from writing one file. */
import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError } from '../../../shared/errors'
import { isSameFile } from '../../io/files/file-mark'
import { hashBytes } from '../../io/files/hash'
import { portablePath } from '../../io/files/portable-path'
import { readCached, writeStored } from '../../io/files/stored'
import { requireKnownHost } from '../../io/trust/reach'
import { exportFileNames } from '../../project/config/file-names'
import { type Resolution, resolveConfig } from '../../project/config/resolve'
import { type WorkFolder, whileLocked } from '../../project/work/work-folder'
import { readWorkState } from '../../project/work/work-state'
import { listConfigs } from '../../project/workspace/list-configs'
import { readRecord } from './signoff-record'

const VERSION = 1

/** Which garment last placed a file. */
interface Claim {
  name: string
  config: string
}

/** Where a garment's GLBs go. */
export function exportDestinations({ config }: Resolution): string[] {
  const folder = config.export?.out_dir
  return folder ? Object.values(exportFileNames(config)).map((name) => join(folder, name)) : []
}

/** Paths that differ in letter case alone are one file on Windows, so they are one everywhere. */
export function destinationKey(workspace: string, destination: string): string {
  return portablePath(workspace, destination).normalize().toLowerCase()
}

export function sharedFileError(configPath: string, otherConfigPath: string, destination: string): InputError {
  return new InputError({
    file: configPath,
    message: `This garment and ${basename(otherConfigPath)} would both write ${destination}.`,
    fix: 'Give one of them its own name and its own export.set, slot or out_dir.',
  })
}

/** Claims the destinations for this garment, after checking that none is an input or another garment's file. */
export function claimDestinations(folder: WorkFolder, destinations: string[]): Promise<void> {
  const { resolution } = folder
  const { workspace, configPath, config } = resolution
  const own: Claim = { name: config.name, config: portablePath(workspace, configPath) }
  return whileLocked(join(claimsFolder(resolution), 'lock'), folder.hooks, async () => {
    for (const path of destinations) folder.refuseInput(path)
    for (const path of destinations) {
      const claimant = await otherClaimant(resolution, path)
      const isStrange = existsSync(path) && !(await folder.ownMark(path))
      const rivals = [...(claimant ? [claimant] : []), ...(isStrange ? await earlierWriters(resolution, path) : [])]
      const rival = rivals.find((other) => writes(other, path))
      if (rival) throw sharedFileError(configPath, rival.configPath, path)
    }
    for (const file of destinations.map((path) => claimFile(resolution, path))) {
      const claim = readCached<Claim>(file, VERSION)
      if (claim?.name !== own.name || claim.config !== own.config)
        await writeStored(file, VERSION, own, { durable: false })
    }
  })
}

/** The garment that placed a file last, if that is another one and its config is still there. */
export async function otherClaimant(resolution: Resolution, path: string): Promise<Resolution | undefined> {
  const file = claimFile(resolution, path)
  const claim = readCached<Claim>(file, VERSION)
  if (!claim) return undefined
  requireKnownHost(file, claim.config)
  const other = await otherGarment(resolution, resolve(resolution.workspace, claim.config))
  // A new config may have taken the file name of the one that made the claim.
  return other && (writes(other, path) || hasWritten(other, path)) ? other : undefined
}

const claimsFolder = ({ workDir }: Resolution): string => join(dirname(workDir), '.placed')

function claimFile(resolution: Resolution, path: string): string {
  return join(claimsFolder(resolution), `${hashBytes(destinationKey(resolution.workspace, path)).slice(0, 20)}.json`)
}

/**
 * Finds other garments that wrote these files. Claims alone would miss a garment that was renamed, and a fresh clone
 * has no claims.
 */
async function earlierWriters(resolution: Resolution, path: string): Promise<Resolution[]> {
  const writers: Resolution[] = []
  for (const configPath of await listConfigs(resolution.workspace)) {
    const other = await otherGarment(resolution, configPath)
    if (other && writes(other, path) && hasWritten(other, path)) writers.push(other)
  }
  return writers
}

function writes(garment: Resolution, path: string): boolean {
  const key = destinationKey(garment.workspace, path)
  return exportDestinations(garment).some((own) => destinationKey(garment.workspace, own) === key)
}

function hasWritten(garment: Resolution, path: string): boolean {
  if (portablePath(garment.workDir, path) in readWorkState(garment.workDir).written) return true
  const record = readRecord(garment)
  return typeof record === 'object' && portablePath(garment.workspace, path) in record.outputs
}

/**
 * Resolves a config if it is another garment. One that extends this garment under the same name is a variant of it; a
 * copy that kept the name is not.
 */
async function otherGarment(own: Resolution, configPath: string): Promise<Resolution | undefined> {
  if (configPath === own.configPath) return undefined
  const other = await resolveConfig({ configPath, workspace: own.workspace }).catch(() => undefined)
  const builtOn = ({ files }: Resolution, parent: Resolution): boolean =>
    files.some((file) => isSameFile(file, parent.configPath))
  const isVariant = other?.config.name === own.config.name && (builtOn(own, other) || builtOn(other, own))
  return isVariant ? undefined : other
}
