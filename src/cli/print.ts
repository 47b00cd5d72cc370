/** How runs and reports read in a terminal. */
import { isAbsolute, relative } from 'node:path'
import { failsUnseen } from '../shared/advice'
import { clipCoverage } from '../shared/clip-coverage'
import { duration } from '../shared/duration'
import { describeProblem } from '../shared/errors'
import type { LogLine, RunEvent, RunStatus, RunSummary, StepResult, StepState } from '../shared/events'
import { figuresOf, penetrationMetrics } from '../shared/qc-figures'
import type { GateFailure, GateReport } from '../shared/reports'
import { rangeText, stepLabel } from '../shared/steps'

export interface Output {
  line(text: string): void
  error(text: string): void
  /** Prints a line that the next one replaces. */
  transient?(text: string): void
}

const COLORS = { dim: 2, red: 31, green: 32, yellow: 33 } as const
type Color = keyof typeof COLORS

const SHOWN_FAILURES = 8
const UNSEEN_ADVICE =
  'Nothing shows: this cloth is inside the body where nobody can see it. To count only what shows, add "count": "visible" to expect.penetration.'
const DETAIL_INDENT = ' '.repeat(6)
const CLEAR_LINE = '\r\u001b[K'

const STEP_WORDS: Partial<Record<StepState, [word: string, color: Color]>> = {
  passed: ['pass', 'green'],
  failed: ['FAIL', 'red'],
  waived: ['waived', 'yellow'],
  error: ['ERROR', 'red'],
  cancelled: ['stopped', 'yellow'],
  skipped: ['skipped', 'dim'],
  'not-run': ['not run', 'dim'],
}

const RUN_WORDS: Record<RunStatus, [word: string, color: Color]> = {
  running: ['RUNNING', 'dim'],
  passed: ['PASS', 'green'],
  waived: ['WAIVED', 'yellow'],
  failed: ['FAIL', 'red'],
  error: ['ERROR', 'red'],
  cancelled: ['CANCELLED', 'yellow'],
}

function paint(color: Color, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? `\u001b[${COLORS[color]}m${text}\u001b[0m` : text
}

/** Names come from users' files, and must not be able to steer the terminal. */
export const plain = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd')

export const terminal: Output = {
  line: (text) => void process.stdout.write(`${process.stdout.isTTY ? CLEAR_LINE : ''}${text}\n`),
  error: (text) => void process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}${text}\n`),
  transient: (text) => void (process.stdout.isTTY && process.stdout.write(`${CLEAR_LINE}${text}`)),
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`)
}

export function shortPath(path: string): string {
  const short = relative(process.cwd(), path)
  return plain(short.startsWith('..') || isAbsolute(short) ? path : short)
}

export function failureText({ part, frame, detail }: GateFailure): string {
  return `${[part, frame].filter(Boolean).join(', ')}: ${detail}`
}

function reportLines(report: GateReport, shown: number): string[] {
  // The budget's figures start with a part's name.
  const cased = (label: string): string => (report.gate === 'budget' ? label : label.toLowerCase())
  const figures = figuresOf(report).map(({ label, value }) => `${cased(label)} ${value}`)
  const listed = failuresToList(report).slice(0, shown)
  const hidden = report.failures.length - listed.length
  return [
    ...(figures.length > 0 ? [figures.join(', ')] : []),
    ...listed.map((failure) => `- ${failureText(failure)}`),
    ...(hidden > 0 ? [`- and ${hidden} more, in the report`] : []),
    ...(failsUnseen(report) ? [UNSEEN_ADVICE] : []),
    ...(report.warnings ?? []).map((warning) => `warning: ${warning}`),
  ].map((line) => `${DETAIL_INDENT}${plain(line)}`)
}

/** When a report has more failures than this, each clip is listed by one frame only. */
const MOST_LISTED_BY_FRAME = 40

/** Shortens a long sweep's failures to each clip's worst frame, worst first, then those outside the clips. */
function failuresToList(report: GateReport): GateFailure[] {
  const { failures } = report
  const clips = penetrationMetrics(report)?.per_clip
  if (!clips || failures.length <= MOST_LISTED_BY_FRAME) return failures
  const isIn = (name: string, { frame }: GateFailure): boolean => frame?.startsWith(`${name}[`) ?? false
  const worst = clips.flatMap(
    ({ name, worst_frame }) =>
      failures.find(({ frame }) => frame === worst_frame) ?? failures.find((failure) => isIn(name, failure)) ?? [],
  )
  return [...worst, ...failures.filter((failure) => !clips.some(({ name }) => isIn(name, failure)))]
}

/** A gate's whole verdict, for the commands that run one gate alone. */
export function printReport(report: GateReport): void {
  const [word, color] = RUN_WORDS[report.pass ? 'passed' : 'failed']
  const metrics = report.gate === 'g5' ? penetrationMetrics(report) : undefined
  const scope = metrics?.checked_clips === 0 ? 'no clip was checked' : clipCoverage(metrics)
  terminal.line(`${paint(color, word)} ${stepLabel(report.gate)}${scope ? ` (${scope})` : ''}`)
  for (const line of reportLines(report, report.failures.length)) terminal.line(line)
}

/** Prints a warning to the error stream, so that a single gate's verdict is alone on standard output. */
export function printWarning(event: RunEvent): void {
  if (event.type === 'log' && event.level === 'warn') terminal.error(`warning: ${plain(event.message)}`)
}

function stepLine({ id, kind, state, cached, ms, reason }: StepResult): string | undefined {
  const [word, color] = STEP_WORDS[state] ?? []
  if (!word || !color) return undefined
  const verdict = kind === 'stage' && state === 'passed' ? 'ok' : word
  const notes = [cached ? 'cached' : ms === undefined ? undefined : duration(ms), reason].filter(Boolean).join(', ')
  return `  ${`${stepLabel(id)} `.padEnd(9)}${paint(color, verdict.padEnd(9))}${paint('dim', plain(notes))}`.trimEnd()
}

export function verdictLine({
  name,
  status,
  steps,
  qc,
  ms,
  partial,
  clipCoverage,
  unchecked = [],
}: RunSummary): string {
  const [word, color] = RUN_WORDS[status]
  const named = (state: StepState): string[] => {
    const labels = steps.filter((step) => step.state === state).map((step) => stepLabel(step.id))
    return labels.length > 0 ? [`${labels.join(', ')} ${state}`] : []
  }
  const scope = [qc && `${qc.mode} QC`, clipCoverage, partial && rangeText(partial)].filter(
    (fact) => fact !== undefined,
  )
  const facts = [...named('failed'), ...named('waived'), ...scope, ...unchecked, duration(ms)]
  return `${paint(color, word)} ${plain(name)} (${facts.join('; ')})`
}

function printSummary(summary: RunSummary, output: Output): void {
  if (summary.problem) output.error(`error: ${plain(describeProblem(summary.problem))}`)
  output.line(verdictLine(summary))
  for (const path of summary.outputs)
    output.line(`  output  ${shortPath(path)}${summary.withheld ? paint('yellow', ' (not exported)') : ''}`)
  if (summary.reportPath) output.line(`  report  ${shortPath(summary.reportPath)}`)
  if (summary.reminder) output.line(summary.reminder)
}

function logText({ level, message }: LogLine): string {
  const text = plain(message)
  return level === 'warn' ? `${paint('yellow', 'warning:')} ${text}` : paint('dim', text)
}

/** Prints one run as it goes: a line a step, with what the step said and found under it. */
export function runPrinter(output: Output, verbose = false): (event: RunEvent) => void {
  let details: string[] = []
  let report: GateReport | undefined
  const flush = (): void => {
    const lines = [...details, ...(report ? reportLines(report, SHOWN_FAILURES) : [])]
    for (const line of new Set(lines)) output.line(line)
    ;[details, report] = [[], undefined]
  }
  return (event) => {
    if (event.type === 'run-start') for (const line of event.summary.banner) output.line(plain(line))
    if (event.type === 'report') report = event.report
    if (event.type === 'progress')
      output.transient?.(`  ${stepLabel(event.step).padEnd(9)}${event.done}/${event.total}`)
    if (event.type === 'log' && event.level !== 'error' && (verbose || event.level !== 'debug')) {
      // A step's messages are held back to stand under its line, unless the output is verbose.
      if (event.step && !verbose) details.push(`${DETAIL_INDENT}${logText(event)}`)
      else output.line(`${event.step ? `  ${stepLabel(event.step)}: ` : ''}${logText(event)}`)
    }
    if (event.type === 'step') {
      const line = stepLine(event.step)
      if (!line) return output.transient?.(`  ${stepLabel(event.step.id).padEnd(9)}...`)
      output.line(line)
      flush()
    }
    if (event.type === 'run-end') {
      flush()
      printSummary(event.summary, output)
    }
  }
}
