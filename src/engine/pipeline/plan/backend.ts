/** Who does a garment's mesh work: the built-in engine, or a studio's own scripts. */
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
  /** Its stages are a workspace's scripts. Their results need Blender to be read, and may be there without a record. */
  runsScripts: boolean
  /** How it does a step, given the built-in way. */
  step(id: StepId, builtin: StepEntry, resolution: Resolution): StepEntry
  /** What a stage made, for a later step. */
  readResult(context: StepContext, stage: MakerId, record: StepRecord | undefined): Promise<unknown>
  /** Changes whenever a stage's result does. Empty where there is none to show. */
  resultVersion(workDir: string, records: StepRecords, stage: MakerId): string
  /** The .blend in the work folder that the stage itself writes and the next one reads, if it works that way. */
  blendFile(stage: EditableStage): string | undefined
  /** The stage's result when the hand edits at `path` stand in for it. */
  readHandEdit(context: StepContext, stage: EditableStage, path: string): Promise<Garment | undefined>
}

const BACKENDS: Record<Engine, Backend> = { builtin: builtinBackend, studio: studioBackend }

export function backendFor({ engine }: Pick<Resolution, 'engine'>): Backend {
  return BACKENDS[engine]
}
