/** A backend does a garment's mesh work. It is the built-in engine, or a studio's own scripts. */
import type { EditableStage } from '../../../shared/blender'
import type { StepId } from '../../../shared/events'
import type { Garment } from '../../../shared/model'
import type { MakerId } from '../../../shared/reports'
import type { Resolution } from '../../project/config/resolve'
import type { Engine } from '../../project/config/workspace'
import type { StepContext } from '../../project/work/step-context'
import type { StepRecord, StepRecords } from '../../project/work/work-state'
import { builtinBackend } from './builtin-backend'
import type { StepEntry } from './entry'
import { studioBackend } from './studio-backend'

export interface Backend {
  /**
   * Whether the stages are a workspace's scripts. Their results need Blender to be read, and may exist without a
   * record.
   */
  runsScripts: boolean
  /** Returns this backend's entry for a step, given the built-in one. */
  step(id: StepId, builtin: StepEntry, resolution: Resolution): StepEntry
  /** Reads what a stage made, for a later step. */
  readResult(context: StepContext, stage: MakerId, record: StepRecord | undefined): Promise<unknown>
  /** Returns a token that changes whenever a stage's result does. It is empty if there is no result to show. */
  resultVersion(workDir: string, records: StepRecords, stage: MakerId): string
  /** Names the .blend in the work folder that the stage writes and the next one reads, if the backend uses one. */
  blendFile(stage: EditableStage): string | undefined
  /** The stage's result when the hand edits at `path` stand in for it. */
  readHandEdit(context: StepContext, stage: EditableStage, path: string): Promise<Garment | undefined>
}

const BACKENDS: Record<Engine, Backend> = { builtin: builtinBackend, studio: studioBackend }

export function backendFor({ engine }: Pick<Resolution, 'engine'>): Backend {
  return BACKENDS[engine]
}
