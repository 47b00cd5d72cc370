import { Columns2, FileText, History, ScrollText } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Cell, Column, Row, type Selection, Table, TableBody, TableHeader } from 'react-aria-components'
import type { RunSummary } from '../../shared/events'
import { stepName } from '../../shared/plain-names'
import { rangeText } from '../../shared/steps'
import { useLoaded } from '../api/use-loaded'
import type { GarmentProps } from '../shell/define-plugin'
import { runsClient } from '../state/runs'
import { Button } from '../ui/button'
import { Dialog, showDialog } from '../ui/dialog'
import { Checkbox } from '../ui/fields'
import { fileName, formatDuration, formatTime, inPlainWords } from '../ui/format'
import { Busy, EmptyState, ProblemNotice } from '../ui/states'
import { CompareDialog } from './compare-dialog'
import { LogView } from './log-view'
import { StateBadge } from './step-look'

export default function HistoryPanel({ garment: { configPath, revision, state } }: GarmentProps): ReactNode {
  const hasWork = state !== 'base'
  const history = useLoaded(async () => (hasWork ? runsClient.history({ configPath }) : []), configPath, revision)
  const [selection, setSelection] = useState<Selection>(new Set())
  const runs = history.value
  if (history.problem) return <ProblemNotice problem={history.problem} />
  if (!runs) return <Busy />
  if (runs.length === 0) {
    return (
      <EmptyState icon={History} title="No runs yet">
        Each run is kept here with its log and report, and any two can be compared.
      </EmptyState>
    )
  }
  return (
    <div className="fill">
      <RunActions configPath={configPath} runs={runs.filter((run) => selection === 'all' || selection.has(run.id))} />
      <div className="scroll">
        <Table
          aria-label="Past runs"
          className="table history-table"
          selectionMode="multiple"
          selectedKeys={selection}
          onSelectionChange={setSelection}
        >
          <TableHeader>
            <Column isRowHeader>Started</Column>
            <Column>QC</Column>
            <Column>Result</Column>
            <Column>Notes</Column>
            <Column>Took</Column>
          </TableHeader>
          <TableBody items={runs}>
            {(run) => (
              <Row>
                <Cell>
                  <div className="row">
                    <Checkbox slot="selection" />
                    {formatTime(run.startedAt)}
                  </div>
                </Cell>
                <Cell>{run.qc?.mode}</Cell>
                <Cell>
                  <StateBadge state={run.status} />
                </Cell>
                <Cell className="history-notes">{notesOf(run)}</Cell>
                <Cell>{formatDuration(run.ms)}</Cell>
              </Row>
            )}
          </TableBody>
        </Table>
      </div>
    </div>
  )
}

/** What went wrong, what the run left out, and what was new in it. */
function notesOf({ steps, partial, clipCoverage, unchecked = [], changedInputs = [], withheld }: RunSummary): string {
  const faults = Object.entries({ failed: 'failed', waived: 'waived', error: 'stopped' }).flatMap(([state, word]) => {
    const labels = steps.filter((step) => step.state === state).map((step) => stepName(step.id))
    return labels.length > 0 ? `${labels.join(', ')} ${word}` : []
  })
  const changed = changedInputs.length > 0 && `${changedInputs.map(fileName).join(', ')} changed`
  return [
    ...faults,
    clipCoverage,
    partial && inPlainWords(rangeText(partial)),
    ...unchecked.map(inPlainWords),
    withheld && 'not exported',
    changed,
  ]
    .filter(Boolean)
    .join('; ')
}

function RunActions({ configPath, runs }: { configPath: string; runs: RunSummary[] }): ReactNode {
  const [newer, older] = runs
  return (
    <div className="toolbar">
      <span className="muted grow ellipsis">Tick one run to read it, or two to compare them.</span>
      <Button
        icon={ScrollText}
        isDisabled={runs.length !== 1}
        onPress={() => showDialog((close) => <PastLogDialog configPath={configPath} run={newer} onClose={close} />)}
      >
        Log
      </Button>
      <Button
        icon={FileText}
        isDisabled={runs.length !== 1 || !newer.reportPath}
        onPress={() => runsClient.openReport({ configPath, id: newer.id })}
      >
        Report
      </Button>
      <Button
        icon={Columns2}
        isDisabled={runs.length !== 2}
        onPress={() =>
          showDialog((close) => <CompareDialog configPath={configPath} before={older} after={newer} onClose={close} />)
        }
      >
        Compare
      </Button>
    </div>
  )
}

function PastLogDialog({
  configPath,
  run,
  onClose,
}: {
  configPath: string
  run: RunSummary
  onClose(): void
}): ReactNode {
  const { value, problem = run.problem } = useLoaded(() => runsClient.log({ configPath, id: run.id }), run.id)
  return (
    <Dialog title={`Log of ${formatTime(run.startedAt)}`} width={860} onClose={onClose}>
      {problem && <ProblemNotice problem={problem} />}
      <div className="past-log">{value && <LogView log={value} />}</div>
    </Dialog>
  )
}
