/** Puts a step's outputs where the config wants them, among other people's files. */
import { readFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError } from '../../shared/errors'
import { type Resolution, resolveConfig } from '../config/resolve'
import { exportFileNames } from '../export/file-names'
import { matchesMark } from '../files/file-mark'
import { hashBytes } from '../files/hash'
import { portablePath } from '../files/portable-path'
import { readStored, writeStored } from '../files/stored'
import { type WorkFolder, whileLocked } from './work-folder'
import type { StepRecord } from './work-state'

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

/** Places all of a record's files, once none of them is found to be an input or another garment's. */
export async function placeOutputs(folder: WorkFolder, record: StepRecord): Promise<void> {
  const { workspace, workDir } = folder.resolution
  const placements = Object.entries(record.placements).map(([from, to]) => ({ from, to: resolve(workspace, to) }))
  const claims = join(dirname(workDir), '.placed')
  await whileLocked(join(claims, 'lock'), folder.hooks, async () => {
    for (const { to } of placements) folder.refuseInput(to)
    for (const { to } of placements) await claimDestination(folder.resolution, claims, to)
  })
  for (const { from, to } of placements) {
    const placed = folder.state.written[portablePath(workDir, to)]
    if (placed?.sha256 === record.outputs[from].sha256 && (await matchesMark(to, placed))) continue
    await folder.write(to, readFileSync(folder.path(from)), { durable: true })
    await folder.save()
  }
}

async function claimDestination(resolution: Resolution, claims: string, destination: string): Promise<void> {
  const { workspace, configPath, config } = resolution
  const key = destinationKey(workspace, destination)
  const file = join(claims, `${hashBytes(key).slice(0, 20)}.json`)
  const own: Claim = { name: config.name, config: portablePath(workspace, configPath) }
  const claim = readStored<Claim>(file, VERSION)
  if (claim?.name === own.name && claim.config === own.config) return
  // A claim lapses when its config is gone, or no longer writes the file.
  const other =
    claim && (await resolveConfig({ configPath: resolve(workspace, claim.config), workspace }).catch(() => undefined))
  if (other && other.config.name !== config.name)
    if (exportDestinations(other).some((path) => destinationKey(workspace, path) === key))
      throw sharedFileError(configPath, other.configPath, destination)
  await writeStored(file, VERSION, own, { durable: false })
}
