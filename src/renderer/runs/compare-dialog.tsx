import type { ReactNode } from 'react'
import type { Change, GateComparison } from '../../shared/compare-runs'
import { counted } from '../../shared/counted'
import type { RunSummary, StepResult } from '../../shared/events'
import { frameName, stepName } from '../../shared/plain-names'
import { settingName, settingText } from '../../shared/plain-text'
import type { GateFailure } from '../../shared/reports'
import { useLoaded } from '../api/use-loaded'
import { runsClient } from '../state/runs'
import { Dialog } from '../ui/dialog'
import { formatDuration, formatTime, withShortPaths } from '../ui/format'
import { Busy, Notice, ProblemNotice } from '../ui/states'
import { StateBadge } from './step-look'

interface CompareProps {
  configPath: string
  before: RunSummary
  after: RunSummary
  onClose(): void
}

type Pair = Change<ReactNode> & { label: string; isChanged: boolean }

const MOST_NAMED = 6

export function CompareDialog({ configPath, before, after, onClose }: CompareProps): ReactNode {
  const load = () => runsClient.compare({ configPath, before: before.id, after: after.id })
  const { value, problem } = useLoaded(load, before.id + after.id)
  const heading = (run: RunSummary): ReactNode => (
    <span className="row wrap">
      <StateBadge state={run.status} /> {run.qc?.mode}, {formatTime(run.startedAt)}
    </span>
  )
  const settings = value?.settings.map(({ path, ...change }) => {
    const [before, after] = [change.before, change.after].map((one) => withShortPaths(settingText(path, one) ?? '–'))
    return { label: settingName(path), before, after, isChanged: false }
  })
  const steps = value?.steps
    .filter((step) => [step.before, step.after].some((one) => one && one.state !== 'skipped'))
    .map(({ id, ...change }) => ({
      label: stepName(id),
      before: stepCell(change.before),
      after: stepCell(change.after),
      isChanged: change.before?.state !== change.after?.state,
    }))
  return (
    <Dialog title="Compare two runs" width={780} onClose={onClose}>
      {problem && <ProblemNotice problem={problem} />}
      {!value && !problem && <Busy />}
      <Pairs
        title="Run"
        pairs={[{ label: 'Result', before: heading(before), after: heading(after), isChanged: false }]}
      />
      <Pairs title="Settings that differ" pairs={settings} />
      {value?.gates.toReversed().map((gate) => (
        <GateChanges key={gate.gate} comparison={gate} />
      ))}
      <Pairs title="Steps" pairs={steps} />
    </Dialog>
  )
}

function stepCell(step: StepResult | undefined): ReactNode {
  if (!step) return undefined
  return (
    <span className="row">
      <StateBadge state={step.state} /> {step.cached ? 'reused' : step.ms !== undefined && formatDuration(step.ms)}
    </span>
  )
}

function GateChanges({ comparison: { gate, figures, appeared, gone } }: { comparison: GateComparison }): ReactNode {
  const named = (failures: GateFailure[]): string => {
    const names = [...new Set(failures.map(({ frame, detail }) => (frame ? frameName(frame) : detail)))]
    return names.slice(0, MOST_NAMED).join('; ') + (names.length > MOST_NAMED ? '; …' : '')
  }
  return (
    <>
      <Pairs title={stepName(gate)} pairs={figures.map((one) => ({ ...one, isChanged: one.before !== one.after }))} />
      {appeared.length > 0 && (
        <Notice tone="warn" title={counted(appeared.length, 'new failure')}>
          {named(appeared)}
        </Notice>
      )}
      {gone.length > 0 && (
        <Notice tone="good" title={`${counted(gone.length, 'failure')} no longer seen`}>
          {named(gone)}
        </Notice>
      )}
    </>
  )
}

function Pairs({ title, pairs = [] }: { title: string; pairs?: Pair[] }): ReactNode {
  if (pairs.length === 0) return null
  return (
    <table className="table comparison selectable">
      <thead>
        <tr>
          <th className="eyebrow">{title}</th>
          <th>Earlier</th>
          <th>Later</th>
        </tr>
      </thead>
      <tbody>
        {pairs.map(({ label, before, after, isChanged }) => (
          <tr key={`${label} ${before} ${after}`} data-changed={isChanged || undefined}>
            <td>{label}</td>
            <td>{before ?? '–'}</td>
            <td>{after ?? '–'}</td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}
