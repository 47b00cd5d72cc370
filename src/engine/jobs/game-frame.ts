import { join } from 'node:path'
import type { FramePictures } from '../../shared/api/game'
import type { GarmentRef } from '../../shared/status'
import { resolveConfig } from '../config/resolve'
import type { Job } from '../pipeline/job'
import { baselineFolder } from '../tools/game/neighbours'
import { requireExport } from '../tools/game/project'
import { currentCapture, framePath, framePictures, thumbnailOf } from '../tools/game/shown-frames'

export interface FrameRequest extends GarmentRef {
  captureId: string
  name: string
  isThumbnail?: boolean
}

/** One of G6's frames, with its baseline and their difference if it was compared. */
export const job: Job<FrameRequest, FramePictures> = async ({ captureId, name, isThumbnail, ...ref }) => {
  const resolution = await resolveConfig(ref)
  const { mode } = await currentCapture(resolution.workDir, captureId)
  const path = framePath(resolution.workDir, name)
  if (isThumbnail) return { current: await thumbnailOf(path) }
  const baseline = join(baselineFolder(requireExport(resolution), resolution.workspace), name)
  return framePictures(path, mode === 'diff' ? baseline : undefined)
}
