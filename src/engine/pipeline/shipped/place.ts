/** Puts a step's outputs where the config wants them, among other people's files. */
import { readFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError } from '../../../shared/errors'
import { isTrusted } from '../../adapters/studio/trust'
import { type FileMark, isSameFile, markFile, matchesMark } from '../../io/files/file-mark'
import { hashBytes } from '../../io/files/hash'
import { portablePath } from '../../io/files/portable-path'
import { readStored, writeStored } from '../../io/files/stored'
import { followLinks, isWithin } from '../../io/files/within'
import { requireKnownHost } from '../../io/trust/reach'
import { exportFileNames } from '../../project/config/file-names'
import { type Resolution, resolveConfig } from '../../project/config/resolve'
import { keepCopy } from '../../project/work/backups'
import { type WorkFolder, whileLocked } from '../../project/work/work-folder'
import type { StepRecord, WorkState } from '../../project/work/work-state'
import { maybeSignedOff } from './signoff-record'

const VERSION = 1
const OUR_KINDS = /\.(glb|glb\.import|png|jpe?g)$|_body_mask\.json$/i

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
  for (const { from, to } of placements)
    if (!(await holds(workDir, folder.state, to, record.outputs[from])))
      await replacePlaced(folder, to, readFileSync(folder.path(from)))
}

/**
 * A downloaded workspace brings its own state and backups, which could name any content and any place. Unless its
 * scripts may run anyway, only the kinds of file that we make go outside it.
 */
export async function requirePlaceable({ workspace }: Resolution, path: string): Promise<void> {
  requireKnownHost(workspace, path)
  const target = followLinks(path)
  if (OUR_KINDS.test(target) || isWithin(followLinks(workspace), target) || (await isTrusted(workspace))) return
  throw new InputError({
    file: path,
    message: 'Outside the workspace, the app writes only GLBs, body masks and pictures.',
    fix: 'Choose another place. If you trust this workspace, use the garment command instead.',
  })
}

/** Writes over a file that the game may ship. One that is signed off is kept first, even though we wrote it. */
export async function replacePlaced(folder: WorkFolder, path: string, data: Uint8Array): Promise<void> {
  await requirePlaceable(folder.resolution, path)
  const { sha256 } = await markFile(path)
  if (sha256 && maybeSignedOff(folder.resolution, sha256)) await keepCopy(folder.resolution.workDir, path, 'signed-off')
  await folder.write(path, data, { durable: true })
  await folder.save()
}

/** Why a step's files are not all at their destinations. */
export async function whyUnplaced(
  { workspace, workDir }: Resolution,
  state: WorkState,
  record: StepRecord | undefined,
): Promise<string | undefined> {
  for (const [from, to] of Object.entries(record?.placements ?? {}))
    if (record && !(await holds(workDir, state, resolve(workspace, to), record.outputs[from])))
      return `${to} is not the file that it made`
  return undefined
}

async function holds(workDir: string, state: WorkState, path: string, { sha256 }: FileMark): Promise<boolean> {
  const placed = state.written[portablePath(workDir, path)]
  return placed?.sha256 === sha256 && matchesMark(path, placed)
}

/** A config that extends another under the same name is a variant of it. A copy that kept the name is not. */
function isSameGarment(one: Resolution, other: Resolution): boolean {
  const builtOn = ({ files }: Resolution, { configPath }: Resolution): boolean =>
    files.some((file) => isSameFile(file, configPath))
  return one.config.name === other.config.name && (builtOn(one, other) || builtOn(other, one))
}

async function claimDestination(resolution: Resolution, claims: string, destination: string): Promise<void> {
  const { workspace, configPath, config } = resolution
  const key = destinationKey(workspace, destination)
  const file = join(claims, `${hashBytes(key).slice(0, 20)}.json`)
  const own: Claim = { name: config.name, config: portablePath(workspace, configPath) }
  const claim = readStored<Claim>(file, VERSION)
  if (claim?.name === own.name && claim.config === own.config) return
  if (claim) requireKnownHost(file, claim.config)
  // A claim lapses when its config is gone, or no longer writes the file.
  const other =
    claim && (await resolveConfig({ configPath: resolve(workspace, claim.config), workspace }).catch(() => undefined))
  if (other && !isSameGarment(resolution, other))
    if (exportDestinations(other).some((path) => destinationKey(workspace, path) === key))
      throw sharedFileError(configPath, other.configPath, destination)
  await writeStored(file, VERSION, own, { durable: false })
}
