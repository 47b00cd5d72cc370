import { ChevronRight, FileText, Play, ShieldQuestion } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { faultsOf } from '../../shared/advice'
import { STEP_NAMES } from '../../shared/plain-names'
import { figuresOf } from '../../shared/qc-figures'
import type { GateReport } from '../../shared/reports'
import { stepLabel } from '../../shared/steps'
import { useConfigEditor } from '../config-editor/store'
import { ChangeList } from '../garments/changes'
import { StateBadge } from '../runs/step-look'
import type { GarmentProps } from '../shell/define-plugin'
import { runGarments, runsClient, useActivity } from '../state/runs'
import { useGarmentStatus } from '../state/workspace'
import { Button } from '../ui/button'
import { Fold } from '../ui/fold'
import { inPlainWords } from '../ui/format'
import { Busy, EmptyState, Notice, ProblemNotice } from '../ui/states'
import { showError } from '../ui/toasts'
import { CheckAllClips } from './check-all-clips'
import { ClipList } from './clip-list'
import { FaultCard } from './fault-card'
import { Pictures } from './pictures'
import { useVerdicts } from './reports'
import './qc.css'

export function QcPanel({ garment }: GarmentProps): ReactNode {
  const { value: reports, problem } = useVerdicts(garment)
  const isDirty = useConfigEditor((editor) => editor.isDirty)
  const isRunning = useActivity(garment.configPath) !== undefined
  const status = useGarmentStatus(garment).value
  const run = (label: string): ReactNode => (
    <Button
      icon={Play}
      onPress={() => runGarments({ configPaths: [garment.configPath], qc: status?.lastRun?.qc?.mode }).catch(showError)}
    >
      {label}
    </Button>
  )
  if (!reports && !problem) return <Busy />
  if (reports?.length === 0 && isRunning) return <Busy label="Checking…" />
  if (reports?.length === 0 && !garment.problem) {
    const isBase = garment.state === 'base'
    return (
      <EmptyState icon={ShieldQuestion} title="Not checked yet" actions={!isBase && run('Check it now')}>
        {isBase
          ? 'Choose one of its variants.'
          : 'A run checks the fit at rest and in motion, and shows any fault here.'}
      </EmptyState>
    )
  }
  const isLastRunUndone = garment.state === 'signed-off' && status?.steps.some(({ state }) => state === 'stale')
  const trouble = problem ?? (isRunning ? undefined : garment.problem)
  return (
    <div className="scroll padded stack qc">
      {trouble && <ProblemNotice problem={trouble} />}
      {isRunning && <Notice tone="accent" title="Checking again…" />}
      {!trouble && !isRunning && (isDirty || garment.state === 'stale') && (
        <Notice tone="warn" title="These results are out of date">
          {isDirty ? <p className="muted">You have unsaved changes.</p> : <ChangeList garment={garment} />}
          <div className="row">{run(isDirty ? 'Save and check again' : 'Check again')}</div>
        </Notice>
      )}
      {reports
        ?.toSorted((a, b) => Number(a.pass) - Number(b.pass))
        .map((report) => (
          <GateResult
            key={`${garment.configPath} ${report.gate} ${report.pass}`}
            garment={garment}
            report={report}
            isWaived={status?.steps.some(({ id, state }) => id === report.gate && state === 'waived')}
          />
        ))}
      {status?.lastRun && !isLastRunUndone && <ReportButton configPath={garment.configPath} id={status.lastRun.id} />}
    </div>
  )
}

function ReportButton(run: { configPath: string; id: string }): ReactNode {
  return (
    <div className="row">
      <Button icon={FileText} variant="quiet" onPress={() => runsClient.openReport(run)}>
        Open as a page to share
      </Button>
    </div>
  )
}

function GateResult({
  garment,
  report,
  isWaived,
}: GarmentProps & { report: GateReport; isWaived?: boolean }): ReactNode {
  const config = useConfigEditor((editor) => editor.config)
  const faults = useMemo(() => faultsOf(report, config), [report, config])
  const { pass, warnings = [] } = report
  const figures = (
    <dl className="figures">
      {figuresOf(report).map(({ label, value, note }) => (
        <div key={label}>
          <dt className="muted small">{label}</dt>
          <dd className="numeric">
            <strong>{value}</strong>
            {note && <p className="muted small">{note}</p>}
          </dd>
        </div>
      ))}
    </dl>
  )
  return (
    <details className="gate" open={!pass || report.gate === 'g5' || warnings.length > 0}>
      <summary className="row">
        <ChevronRight className="muted disclosure" />
        <h3>{STEP_NAMES[report.gate]}</h3>
        <span className="grow ellipsis muted small">{/^g\d$/.test(report.gate) && stepLabel(report.gate)}</span>
        <StateBadge state={pass ? 'passed' : isWaived ? 'waived' : 'failed'} />
      </summary>
      <div className="stack">
        {faults.map((fault) => (
          <FaultCard key={fault.key} report={report} fault={fault} />
        ))}
        {report.gate === 'g5' && <ClipList report={report} />}
        {report.gate === 'g5' && <CheckAllClips garment={garment} />}
        <Pictures garment={garment} report={report} />
        {[...new Set(warnings)].map((warning) => (
          <Notice key={warning} tone="warn">
            {inPlainWords(warning)}
          </Notice>
        ))}
        {!pass || report.gate === 'g5' ? <Fold title="Measurements">{figures}</Fold> : figures}
      </div>
    </details>
  )
}
