import { InputError } from '../../../shared/errors'
import type { RunRequest, StepId, StepResult } from '../../../shared/events'
import { STAGES, type StageId } from '../../../shared/reports'
import { STEPS } from '../../../shared/steps'
import type { Resolution } from '../../project/config/resolve'
import { backendFor } from './backend'
import type { StepEntry, StepTable } from './entry'
import { GAME_STEPS } from './game'
import { MESH_STEPS } from './mesh'
import { PATTERN_STEPS } from './pattern'

export const BUILTIN_STEPS: StepTable = { ...PATTERN_STEPS, ...MESH_STEPS, ...GAME_STEPS }

/** Each step as the garment's backend does it. */
export const STEP_TABLE: StepTable = Object.fromEntries(
  Object.entries(BUILTIN_STEPS).map(([id, builtin]) => [id, byBackend(id as StepId, builtin)]),
)

function byBackend(id: StepId, builtin: StepEntry): StepEntry {
  const chosen = (resolution: Resolution): StepEntry => backendFor(resolution).step(id, builtin, resolution)
  return {
    ...builtin,
    scripts: (resolution) => chosen(resolution).scripts?.(resolution) ?? [],
    scriptInput: (resolution) => chosen(resolution).scriptInput?.(resolution),
    skip: (resolution) => chosen(resolution).skip?.(resolution),
    load: (resolution) => chosen(resolution).load(resolution),
  }
}

export interface StageRange {
  from: StageId
  to: StageId
}

const order = (stage: StageId): number => STAGES.indexOf(stage)

/**
 * Returns the stages to run: by default `census` to `export`, or from `draft` for a pattern with no source. The game's
 * stages run only when named.
 */
export function stageRange({ config }: Resolution, asked: Pick<RunRequest, 'from' | 'to'>): StageRange {
  const needsPattern = (config.md && !config.source) || (asked.to && order(asked.to) < order('census'))
  const from = asked.from ?? (needsPattern ? 'draft' : 'census')
  const to = asked.to ?? (order(from) > order('export') ? from : 'export')
  if (order(from) > order(to))
    throw new InputError({
      message: `The run cannot go from ${from} back to ${to}.`,
      fix: `The stages run in this order: ${STAGES.join(', ')}.`,
    })
  return { from, to }
}

/** Every step as it stands before a run: `pending`, `skipped`, or `not-run` outside the range. */
export function planSteps(resolution: Resolution, { from, to }: StageRange, table: StepTable): StepResult[] {
  return STEPS.map((step): StepResult => {
    if (order(step.stage) < order(from) || order(step.stage) > order(to))
      return { ...step, state: 'not-run', reason: `outside the range ${from} to ${to}` }
    const reason = table[step.id]?.skip?.(resolution)
    return reason ? { ...step, state: 'skipped', reason } : { ...step, state: 'pending' }
  })
}
