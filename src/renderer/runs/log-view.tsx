import { ScrollText, SearchX } from 'lucide-react'
import { type ReactNode, useDeferredValue, useMemo, useState } from 'react'
import { Virtuoso } from 'react-virtuoso'
import type { LogLevel, LogLine } from '../../shared/events'
import { STEP_NAMES } from '../../shared/plain-names'
import { STAGES } from '../../shared/reports'
import { stepLabel } from '../../shared/steps'
import { CopyButton, type Option } from '../ui/button'
import { SearchField, Select } from '../ui/fields'
import { withShortPaths } from '../ui/format'
import { EmptyState } from '../ui/states'
import { followLog, type LogFilter } from './log-filter'
import { useFollowTail } from './use-follow-tail'

const STAGE_OPTIONS: Option<LogFilter['stage']>[] = [
  { id: 'all', label: 'All steps' },
  ...STAGES.map((id) => ({ id, label: STEP_NAMES[id] })),
]

const LEVEL_OPTIONS: Option<LogLevel>[] = [
  { id: 'debug', label: 'Everything' },
  { id: 'info', label: 'Normal' },
  { id: 'warn', label: 'Warnings' },
  { id: 'error', label: 'Errors' },
]

const secondsOf = (line: LogLine): string => (line.ms / 1000).toFixed(2)
const stepOf = (line: LogLine): string => (line.step ? stepLabel(line.step) : '')

/** Draws only the lines in view, and stays at the end unless the artist scrolls up. */
export function LogView({ log }: { log: LogLine[] }): ReactNode {
  const [wanted, setWanted] = useState<LogFilter>({ stage: 'all', level: 'info', text: '' })
  const filter = useDeferredValue(wanted)
  const lines = useMemo(() => followLog(log, filter), [log, filter])()
  const followTail = useFollowTail()
  const asText = (): string => lines.map((line) => [secondsOf(line), stepOf(line), line.message].join('\t')).join('\n')
  return (
    <div className="log fill">
      <div className="toolbar">
        <SearchField label="Search the log" value={wanted.text} onChange={(text) => setWanted({ ...wanted, text })} />
        <Select
          aria-label="Stage"
          className="log-filter"
          options={STAGE_OPTIONS}
          value={wanted.stage}
          onChange={(stage) => setWanted({ ...wanted, stage })}
        />
        <Select
          aria-label="Level"
          className="log-filter"
          options={LEVEL_OPTIONS}
          value={wanted.level}
          onChange={(level) => setWanted({ ...wanted, level })}
        />
        <CopyButton label="Copy these lines" text={asText} />
      </div>
      {lines.length > 0 && (
        <Virtuoso
          key={JSON.stringify(filter)}
          className="grow"
          role="log"
          aria-label="Log"
          aria-live="off"
          totalCount={lines.length}
          defaultItemHeight={18}
          {...followTail}
          itemContent={(index) => lines[index] && <Line line={lines[index]} search={filter.text} />}
        />
      )}
      {lines.length === 0 && log.length > 0 && <EmptyState icon={SearchX} title="No line matches" />}
      {log.length === 0 && (
        <EmptyState icon={ScrollText} title="No log yet">
          Each step of a run reports here as it goes.
        </EmptyState>
      )}
    </div>
  )
}

function Line({ line, search }: { line: LogLine; search: string }): ReactNode {
  const message = withShortPaths(line.message)
  const found = search ? message.toLowerCase().indexOf(search.toLowerCase()) : -1
  const [start, end] = found < 0 ? [0, 0] : [found, found + search.length]
  return (
    <div className="log-line mono" data-level={line.level}>
      <span className="muted">{secondsOf(line)}</span>
      <span className="muted">{stepOf(line)}</span>
      <span className="grow selectable">
        {message.slice(0, start)}
        {found >= 0 && <mark>{message.slice(start, end)}</mark>}
        {message.slice(end)}
      </span>
    </div>
  )
}
