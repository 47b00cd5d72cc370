/** Puts a step's outputs where the config wants them, among other people's files. */
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { InputError } from '../../../shared/errors'
import { isTrusted } from '../../adapters/studio/trust'
import { markFile, matchesMark } from '../../io/files/file-mark'
import { portablePath } from '../../io/files/portable-path'
import { followLinks, isWithin } from '../../io/files/within'
import { requireKnownHost } from '../../io/trust/reach'
import type { Resolution } from '../../project/config/resolve'
import { keepCopy } from '../../project/work/backups'
import type { WorkFolder } from '../../project/work/work-folder'
import type { StepRecord, WorkState } from '../../project/work/work-state'
import { claimDestinations } from './claims'
import { maybeSignedOff } from './signoff-record'

const OUR_KINDS = /\.(glb|glb\.import|png|jpe?g)$|_body_mask\.json$/i

/** A file that a step made. `from` is relative to the work folder, and `to` is absolute. */
export interface StepOutput {
  from: string
  to: string
  sha256: string | null
}

export function outputsOf({ workspace }: Resolution, { placements, outputs }: StepRecord): StepOutput[] {
  return Object.entries(placements).map(([from, to]) => ({
    from,
    to: resolve(workspace, to),
    sha256: outputs[from].sha256,
  }))
}

/** Places files that the game does not ship, such as a drape's snapshot. */
export async function placeOutputs(folder: WorkFolder, outputs: StepOutput[]): Promise<void> {
  await claimDestinations(
    folder,
    outputs.map(({ to }) => to),
  )
  await copyOutputs(folder, outputs)
}

/** Copies outputs to their destinations, which must have been claimed. */
export async function copyOutputs(folder: WorkFolder, outputs: StepOutput[]): Promise<void> {
  for (const output of outputs)
    if (!(await isPlaced(folder.resolution.workDir, folder.state, output)))
      await replacePlaced(folder, output.to, readFileSync(folder.path(output.from)))
}

/**
 * Refuses to place a kind of file that we never make outside the workspace, unless the workspace's scripts may run
 * anyway. A downloaded workspace brings its own state and backups, which could name any content and any place.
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

export async function isPlaced(workDir: string, state: WorkState, { to, sha256 }: StepOutput): Promise<boolean> {
  const placed = state.written[portablePath(workDir, to)]
  return placed?.sha256 === sha256 && matchesMark(to, placed)
}
