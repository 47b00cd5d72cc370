/** The steps that need the game to run. Where it cannot, a waiver of G6 lets a sign-off go without them. */
import type { StepId } from '../../../shared/events'
import type { Blocker } from '../../../shared/signoff'
import type { WorkState } from '../../project/work/work-state'

export function isInGameStep(id: StepId): boolean {
  return ['import', 'g7', 'verify', 'g6'].includes(id)
}

/** Describes a G6 that has not run. Until a run has tried the game and failed to use it, the advice is to run it. */
export function skippedG6({ error }: WorkState): Blocker & { gate: 'g6' } {
  const message = 'G6 was skipped: the garment as it is now has not been verified in the game.'
  return { gate: 'g6', message, ...(!(error && isInGameStep(error.step)) && { needsRun: true }) }
}
