/** The frames of a garment's latest G6 report, for someone to look at. */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import type { FramePictures, GameGate } from '../../../shared/api/game'
import { InputError } from '../../../shared/errors'
import { type Capture, verifyMetrics } from '../../../shared/game'
import type { GateReport } from '../../../shared/reports'
import { encodePng } from '../../core/image/image'
import { markFile } from '../../io/files/file-mark'
import { hashBytes } from '../../io/files/hash'
import { readImage } from '../../io/image/read-image'
import { readScriptJson } from '../../io/process/script-json'
import { reportFile } from '../../project/work/work-state'
import { picturesIn } from './capture-plan'
import { frameDifference } from './frame-difference'
import { readUnblessed, UNBLESSED_FOLDER } from './unblessed'

const THUMBNAIL_SIDE = 256

/** The least that a G6 report must hold. One from a studio's own orchestrator may have less in it than ours. */
const listedSchema = z.looseObject({
  pass: z.boolean(),
  metrics: z.record(z.string(), z.unknown()).catch({}),
  failures: z.array(z.looseObject({ part: z.string().catch(''), detail: z.string() })).catch([]),
  warnings: z.array(z.string()).catch([]),
})

export function readGameReport(workDir: string, gate: GameGate): GateReport | undefined {
  // A gate that left no readable report shows as not run.
  return readScriptJson(join(workDir, reportFile(gate)), listedSchema) as GateReport | undefined
}

export async function captureIdOf(workDir: string, g6: GateReport | undefined): Promise<string> {
  const capture = g6 && verifyMetrics(g6)?.capture
  const marks = await Promise.all((capture?.frames ?? []).map(({ picture }) => markFile(join(workDir, picture))))
  return hashBytes(JSON.stringify([capture, marks.map(({ sha256 }) => sha256)]))
}

/** The capture that `captureId` names, if it is still the latest. */
export async function currentCapture(workDir: string, captureId: string): Promise<Capture> {
  const g6 = (await readUnblessed(workDir)) ?? readGameReport(workDir, 'g6')
  const capture = g6 && verifyMetrics(g6)?.capture
  if (capture && (await captureIdOf(workDir, g6)) === captureId) return capture
  throw new InputError({ message: 'The frames have been captured again since.', fix: 'Look at the new ones.' })
}

/**
 * Returns the path of a frame's copy. The name comes from the page, so it is looked up and never just joined to a path.
 */
export function framePath(workDir: string, { frames }: Capture, name: string): string {
  const folder = join(workDir, frames[0]?.picture.startsWith(UNBLESSED_FOLDER) ? UNBLESSED_FOLDER : 'qc/g6')
  if (picturesIn(folder).includes(name)) return join(folder, name)
  throw new InputError({ file: folder, message: `The frame ${name} is not there.`, fix: 'Run verify again.' })
}

export async function thumbnailOf(path: string): Promise<Uint8Array> {
  return encodePng(await readImage(path, { maxSide: THUMBNAIL_SIDE }))
}

export async function framePictures(path: string, baselinePath?: string): Promise<FramePictures> {
  const image = await readImage(path)
  const current = readFileSync(path)
  if (!baselinePath || !existsSync(baselinePath)) return { current }
  const { changed, image: difference } = frameDifference(await readImage(baselinePath), image)
  return {
    current,
    compared: { baseline: readFileSync(baselinePath), difference: await encodePng(difference), changed },
  }
}
