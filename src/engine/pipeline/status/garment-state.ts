/** Sums a garment's steps, sign-off and shipped files up as one state and one sentence. */
import { describeProblem } from '../../../shared/errors'
import { waiverLabel } from '../../../shared/signoff'
import type { GarmentStatus, InputChange } from '../../../shared/status'
import { stepLabel } from '../../../shared/steps'
import type { JudgedStep } from '../shipped/step-status'
import { isInGameStep } from '../signoff/in-game'
import type { Standing } from './standing'

export type Stated = Pick<GarmentStatus, 'state' | 'detail' | 'problem' | 'changes'>

/**
 * Returns the garment's state. A fault in any step counts, even beyond the usual run, but a game that could not be run
 * does not.
 */
export function stateOf(standing: Standing): Stated {
  const { steps, signoff, holding } = standing
  const problem = steps.find(({ id, problem }) => problem && !isInGameStep(id))?.problem
  if (problem) return { state: 'failing', detail: describeProblem(problem), problem }
  const failed = steps.filter((step) => step.state === 'failed').map((step) => stepLabel(step.id))
  if (failed.length > 0) return { state: 'failing', detail: `${failed.join(', ')} failed.` }
  if (holding) {
    const waived = holding.waivers.map(({ gate }) => waiverLabel(gate)).join(', ')
    return { state: 'signed-off', detail: `Signed off by ${holding.by}${waived && `, with ${waived} waived`}.` }
  }
  const { usualSteps } = standing
  const stale = usualSteps.filter(({ state }) => state === 'stale')
  if (stale.length > 0) return staleOf(stale)
  const behind = usualSteps.find(({ state }) => state !== 'passed')
  if (!behind) return passOf(standing)
  if (usualSteps.some(({ state }) => state === 'passed'))
    return { state: 'partial', detail: partialDetail(behind, steps) }
  return signoff
    ? { state: 'stale', detail: `The sign-off is void: ${signoff.voidReasons[0]}.` }
    : { state: 'never-run', detail: 'It has not been run.' }
}

const MOST_NAMED = 4

function staleOf(stale: JudgedStep[]): Stated {
  const byText = new Map(stale.flatMap(({ changes = [] }) => changes).map((change) => [change.text, change]))
  const changes: InputChange[] = byText.size > 0 ? [...byText.values()] : [{ text: String(stale[0].reason) }]
  const named = changes.slice(0, MOST_NAMED).map(({ text }) => text)
  const more = changes.length > MOST_NAMED ? `; and ${changes.length - MOST_NAMED} more` : ''
  return { state: 'stale', changes, detail: `Since the last run, ${named.join('; ')}${more}.` }
}

function passOf({ steps, usualSteps, shipped }: Standing): Stated {
  const isDeep = usualSteps.every(({ kind, group, isDeep }) => kind === 'stage' || group === 'pattern' || isDeep)
  const isBlind = !usualSteps.some(({ id }) => id === 'g5')
  const passed = `Passed ${isDeep ? 'deep' : 'light'} QC${isBlind ? ', but clipping is not checked' : ''}.`
  if (shipped.whyNotCurrent) return { state: 'unexported', detail: `${passed} ${shipped.whyNotCurrent}` }
  const inGame = steps.find(({ id, problem }) => problem && isInGameStep(id))?.problem
  const unverified = inGame ? ` It is not verified in the game. ${inGame.message}` : ''
  return { state: isDeep ? 'deep-pass' : 'light-pass', detail: passed + unverified }
}

function partialDetail(next: JudgedStep, steps: JudgedStep[]): string {
  const isDraped = steps.some(({ id, state }) => id === 'drape' && state === 'passed')
  if (isDraped && (next.id === 'publish' || next.id === 'census')) return 'Draped. Run it to fit, check and export it.'
  return `The last run ended before ${stepLabel(next.id)}.`
}
