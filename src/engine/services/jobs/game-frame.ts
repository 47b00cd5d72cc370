import { join } from 'node:path'
import type { FramePictures } from '../../../shared/api/game'
import type { GarmentRef } from '../../../shared/status'
import { baselineFolder } from '../../adapters/godot/neighbours'
import { requireExport } from '../../adapters/godot/project'
import { currentCapture, framePath, framePictures, thumbnailOf } from '../../adapters/godot/shown-frames'
import type { Job } from '../../core/threads/job'
import { resolveConfig } from '../../project/config/resolve'

export interface FrameRequest extends GarmentRef {
  captureId: string
  name: string
  isThumbnail?: boolean
}

/** One of G6's frames, with its baseline and their difference if it was compared. */
export const gameFrame: Job<FrameRequest, FramePictures> = async ({ captureId, name, isThumbnail, ...ref }) => {
  const resolution = await resolveConfig(ref)
  const capture = await currentCapture(resolution.workDir, captureId)
  const path = framePath(resolution.workDir, capture, name)
  if (isThumbnail) return { current: await thumbnailOf(path) }
  const baseline = join(baselineFolder(requireExport(resolution), resolution.workspace), name)
  return framePictures(path, capture.mode === 'diff' ? baseline : undefined)
}
