import { launchBlender } from '../../adapters/blender/launch'
import { requireBlender } from '../../adapters/discovery/find-tools'
import type { Job } from '../../core/threads/job'
import { RunLogger } from '../../pipeline/runner/run-logger'
import { resolveConfig } from '../../project/config/resolve'
import { WorkFolder } from '../../project/work/work-folder'
import { checkpointToOpen, chooseAboutEdits } from '../blender/editing'
import type { BlenderRequest } from '../blender/open-in-blender'

/** Gives the checkpoint's path, or nothing if the stage must run first. After `discard`, gives the kept copy's path. */
export const actOnCheckpoint: Job<BlenderRequest, string | undefined> = async (
  { stage, action, ...request },
  hooks,
) => {
  const resolution = await resolveConfig(request)
  const { log } = new RunLogger(hooks.emit)
  const trackProcess = (pid: number): (() => void) => hooks.hold?.({ kind: 'process', pid }) ?? (() => {})
  const context = { request, log, trackProcess, signal: hooks.signal }
  const isChoice = action === 'keep' || action === 'discard'
  if (!isChoice) await requireBlender(context)
  const path = await WorkFolder.open(resolution, { ...hooks, log }, async (folder) => {
    const result = await (isChoice ? chooseAboutEdits(folder, stage, action) : checkpointToOpen(folder, stage, context))
    await folder.save()
    return result
  })
  if (path && action === 'open') await launchBlender(path, context)
  return path
}
