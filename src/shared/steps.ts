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
    { id: 'unshaped', kind: 'gate', ...place },
    { id: 'correctives', kind: 'stage', ...place },
  ]
  return [
    { id: stage, kind: 'stage', ...place },
    ...(stage === 'skin' ? shaping : []),
    ...(gate ? [{ id: gate, kind: 'gate' as const, ...place }] : []),
  ]
})

/** A step's name as people write it: `fit`, `G5`, `budget`. */
export function stepLabel(id: StepIdentity['id']): string {
  if (id === 'unshaped') return 'early G5'
  return /^g\d$/.test(id) ? id.toUpperCase() : id
}

/** Describes a range of stages, such as `export only` or `census to fit only`. */
export function rangeText({ from, to }: { from: StageId; to: StageId }): string {
  return `${from === to ? from : `${from} to ${to}`} only`
}
