/** What the CLI and the app both do to open a stage in Blender, on their own threads. */
import { join } from 'node:path'
import {
  type CheckpointState,
  EDITABLE_STAGES,
  type EditableStage,
  type EditChoice,
  HAND_EDITS_PLACE,
} from '../../../shared/blender'
import { InputError } from '../../../shared/errors'
import type { RunRequest, RunSummary } from '../../../shared/events'
import { stampOf } from '../../io/files/file-mark'
import type { Resolution } from '../../project/config/resolve'
import { handEditOf, ledgerEntry } from '../../project/work/hand-edits'
import { readWorkState } from '../../project/work/work-state'

export interface BlenderRequest extends Pick<RunRequest, 'configPath' | 'workspace' | 'blender'> {
  stage: EditableStage
  action: 'open' | 'write' | EditChoice
}

interface Engine {
  /** Runs the `blender` job. */
  call(request: BlenderRequest): Promise<string | undefined>
  run(request: RunRequest): Promise<RunSummary | undefined>
}

/** Runs the garment as far as the stage first, if it has to. Gives the checkpoint's path; nothing after a cancel. */
export async function openInBlender(request: BlenderRequest, engine: Engine): Promise<string | undefined> {
  const ready = await engine.call(request)
  if (ready) return ready
  const { configPath, workspace, blender, stage } = request
  const summary = await engine.run({ configPath, workspace, blender, to: stage, gateStop: false })
  if (!summary || summary.status === 'cancelled') return undefined
  const path = summary.problem ? undefined : await engine.call(request)
  if (path) return path
  throw new InputError(summary.problem ?? { message: `The inputs of ${stage} changed meanwhile.`, fix: 'Try again.' })
}

export function checkpointStates(resolution: Resolution): Promise<CheckpointState[]> {
  const { error } = readWorkState(resolution.workDir)
  return Promise.all(
    EDITABLE_STAGES.map(async (stage): Promise<CheckpointState> => {
      const entry = ledgerEntry(resolution.workDir, stage)
      const edit = await handEditOf(resolution, stage)
      const working = entry && join(resolution.workDir, entry.file)
      const path = working && stampOf(working) ? working : edit?.path
      const isAsking = error?.step === stage && error.problem.place === HAND_EDITS_PLACE
      return path ? { stage, path, edits: edit ? (isAsking ? 'asking' : 'in-use') : 'none' } : { stage, edits: 'none' }
    }),
  )
}
