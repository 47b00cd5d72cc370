import type { StageGroup, StepIdentity } from './events'
import { type GateId, STAGES, type StageId } from './reports'

const GATE_OF_STAGE: Partial<Record<StageId, GateId>> = {
  drape: 'g1',
  census: 'g2',
  fit: 'g3',
  reduce: 'budget',
  bake: 'likeness',
  skin: 'g5',
  export: 'lods',
  register: 'g8',
  import: 'g7',
  verify: 'g6',
}

function groupOf(stage: StageId): StageGroup {
  const index = STAGES.indexOf(stage)
  if (index < STAGES.indexOf('census')) return 'pattern'
  return index <= STAGES.indexOf('export') ? 'mesh' : 'game'
}

/** The 13 stages in order, each followed by its gate. Corrective shapes are fitted between `skin` and G5. */
export const STEPS: readonly StepIdentity[] = STAGES.flatMap((stage): StepIdentity[] => {
  const place = { stage, group: groupOf(stage) }
  const gate = GATE_OF_STAGE[stage]
  const shaping: StepIdentity[] = [
    { id: 'unshaped', kind: 'gate', previewOf: 'g5', ...place },
    { id: 'correctives', kind: 'stage', ...place },
  ]
  return [
    { id: stage, kind: 'stage', ...place },
    ...(stage === 'skin' ? shaping : []),
    ...(gate ? [{ id: gate, kind: 'gate' as const, ...place }] : []),
  ]
})

/** The gate that a step is a preview of, for callers that have only the step's id. */
export function previewedBy(id: StepIdentity['id']): StepIdentity['previewOf'] {
  return STEPS.find((step) => step.id === id)?.previewOf
}

/** Why a preview counts as skipped once a run has ended or its gate has started. */
export const replacedBy = (gate: StepIdentity['id']): string => `${stepLabel(gate)} gives the verdict`

/** A step's name as people write it: `fit`, `G5`, `budget`. */
export function stepLabel(id: StepIdentity['id']): string {
  if (id === 'unshaped') return 'early G5'
  return /^g\d$/.test(id) ? id.toUpperCase() : id
}

/** Describes a range of stages, such as `export only` or `census to fit only`. */
export function rangeText({ from, to }: { from: StageId; to: StageId }): string {
  return `${from === to ? from : `${from} to ${to}`} only`
}
