import { Play } from 'lucide-react'
import type { ReactNode } from 'react'
import type { GameGate } from '../../shared/api/game'
import { counted } from '../../shared/counted'
import { NO_BASELINE, NOT_IN_ENGINE, verifyMetrics } from '../../shared/game'
import { STEP_NAMES } from '../../shared/plain-names'
import type { GateReport, StageId } from '../../shared/reports'
import type { StepStatus } from '../../shared/status'
import { stepLabel } from '../../shared/steps'
import { StateBadge } from '../runs/step-look'
import { IconButton } from '../ui/button'
import { Fold } from '../ui/fold'
import { inPlainWords } from '../ui/format'
import { Badge, Notice, ProblemNotice } from '../ui/states'

const SHOWN_FAILURES = 6

interface StageSectionProps {
  stage: StageId
  gate: GameGate
  steps: StepStatus[]
  report?: GateReport
  /** Warnings of the report that the section's content already gives. */
  shownElsewhere?: string[]
  isDisabled: boolean
  onRun(): void
  children: ReactNode
}

/** A stage of the game with its gate's verdict. */
export function StageSection({
  stage,
  gate,
  steps,
  report,
  shownElsewhere = [],
  isDisabled,
  onRun,
  children,
}: StageSectionProps): ReactNode {
  const title = STEP_NAMES[stage]
  const own = steps.find(({ id }) => id === gate)
  const problem = steps.find((step) => step.stage === own?.stage && step.problem)?.problem
  const state = problem ? 'error' : (own?.state ?? 'not-run')
  const current = state === 'error' || state === 'stale' ? undefined : report
  const caveats = (current && verifyMetrics(current)?.capture.caveats) ?? []
  // A failure with a picture is shown on its frame.
  const failures = current?.failures.filter(({ picture }) => !picture) ?? []
  // The first two have notices of their own.
  const warnings = [...new Set(current?.warnings)].filter(
    (text) => ![NOT_IN_ENGINE, NO_BASELINE, ...shownElsewhere].includes(text),
  )
  return (
    <section className="stack" aria-label={title}>
      <div className="row">
        <h3 className="grow">
          {title} <span className="muted small">{stepLabel(gate)}</span>
        </h3>
        {state === 'passed' && caveats.length > 0 ? (
          <Badge tone="warn">Needs a waiver</Badge>
        ) : (
          <StateBadge state={state} />
        )}
        <IconButton icon={Play} label={`Run as far as “${title}”`} isDisabled={isDisabled} onPress={onRun} />
      </div>
      {problem && <ProblemNotice problem={problem} />}
      {failures.length > 0 && (
        <Notice tone="bad">
          {[
            ...new Set(
              failures
                .slice(0, SHOWN_FAILURES)
                .map(({ part, frame, detail }) => inPlainWords(`${frame ?? part}: ${detail}`)),
            ),
          ].map((line) => (
            <p key={line}>{line}</p>
          ))}
          {failures.length > SHOWN_FAILURES && <p>And {failures.length - SHOWN_FAILURES} more, in the report.</p>}
        </Notice>
      )}
      {children}
      {warnings.length > 0 && (
        <Fold title={counted(warnings.length, 'note')}>
          {warnings.map((warning) => (
            <p key={warning} className="muted small selectable">
              {warning}
            </p>
          ))}
        </Fold>
      )}
    </section>
  )
}
