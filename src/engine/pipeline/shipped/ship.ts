/** Brings `out_dir` into line with a run's files: all of them or none, and no leftovers. */
import { basename, resolve } from 'node:path'
import type { RunSummary } from '../../../shared/events'
import type { FileChecks } from '../../../shared/shipped'
import { markFile } from '../../io/files/file-mark'
import { portablePath } from '../../io/files/portable-path'
import { keepCopy } from '../../project/work/backups'
import type { WorkFolder } from '../../project/work/work-folder'
import type { PlacedFile, StepRecord } from '../../project/work/work-state'
import { claimDestinations, otherClaimant } from './claims'
import { copyOutputs, outputsOf, requirePlaceable, type StepOutput } from './place'
import { ownPlacements, placementsOf } from './placements'
import { maybeSignedOff } from './signoff-record'

/**
 * Lists the signed-off files that shipping these records would replace, or would remove because they are not among
 * `kept`.
 */
export async function signedInTheWay(folder: WorkFolder, records: StepRecord[], kept?: string[]): Promise<string[]> {
  const outputs = records.flatMap((record) => outputsOf(folder.resolution, record))
  const paths = [...outputs.map(({ to }) => to), ...(kept ? await leftovers(folder, kept) : [])]
  const signed: string[] = []
  for (const path of paths) {
    const { sha256 } = (await folder.ownMark(path)) ?? (await markFile(path))
    const stays = outputs.some((output) => output.to === path && output.sha256 === sha256)
    if (sha256 && !stays && maybeSignedOff(folder.resolution, sha256)) signed.push(path)
  }
  return signed
}

/** Places the records' files, and notes which run did. */
export async function ship(folder: WorkFolder, records: StepRecord[], { id, startedAt }: RunSummary): Promise<void> {
  const { resolution } = folder
  const outputs = records.flatMap((record) => outputsOf(resolution, record))
  await claimDestinations(
    folder,
    outputs.map(({ to }) => to),
  )
  const placed = placedIn(folder)
  const config = portablePath(resolution.workspace, resolution.configPath)
  const keyOf = ({ to }: StepOutput): string => portablePath(resolution.workspace, to)
  const fresh = outputs.filter((output) => placed[keyOf(output)]?.sha256 !== output.sha256)
  for (const output of fresh) placed[keyOf(output)] = { sha256: output.sha256, config, run: { id, startedAt } }
  for (const output of outputs) placed[keyOf(output)].config = config
  // The state is saved before the copies, so that a run which is killed meanwhile leaves no file that the next run does
  // not know.
  if (fresh.length > 0) await folder.save()
  await copyOutputs(folder, outputs)
}

/** Moves to the backups each file that we placed and that is not among `kept`. */
export async function retireLeftovers(folder: WorkFolder, kept: string[]): Promise<void> {
  const { workspace, workDir } = folder.resolution
  for (const path of await leftovers(folder, kept)) {
    await requirePlaceable(folder.resolution, path)
    const { copy } = await keepCopy(workDir, path, 'leftover')
    await folder.remove(path)
    delete placedIn(folder)[portablePath(workspace, path)]
    folder.hooks.log?.('info', `${basename(path)} is no longer exported, and was moved to the backups: ${copy}.`)
  }
}

/** Stores the gates' verdicts with the placed files, so that they are still known after the inputs have changed. */
export function noteChecks(folder: WorkFolder, record: StepRecord, checks: FileChecks): void {
  for (const [from, to] of Object.entries(record.placements)) {
    const placement = folder.state.placed?.[to]
    if (placement?.sha256 === record.outputs[from].sha256) placement.checks = checks
  }
}

function placedIn({ resolution, state }: WorkFolder): Record<string, PlacedFile> {
  state.placed = placementsOf(resolution, state)
  return state.placed
}

/**
 * Lists the files that we placed and that are not among `kept`. It leaves out any that somebody has changed, that the
 * garment reads or that another garment has taken over.
 */
async function leftovers(folder: WorkFolder, kept: string[]): Promise<string[]> {
  const { resolution, state } = folder
  const keptNames = new Set(kept.map((path) => resolve(path).toLowerCase()))
  const found: string[] = []
  for (const [path, { sha256 }] of await ownPlacements(resolution, state)) {
    if (keptNames.has(path.toLowerCase()) || folder.isInput(path)) continue
    const isOurs = (await folder.ownMark(path)) || (await markFile(path)).sha256 === sha256
    if (isOurs && !(await otherClaimant(resolution, path))) found.push(path)
  }
  return found
}
