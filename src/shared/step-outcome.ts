/** Adds a log line for each step that ends, so that the log of a run which reused everything is not empty. */
import type { LogLevel, LogLine, StepResult, StepState } from './events'

const OUTCOMES: Partial<Record<StepState, [LogLevel, string]>> = {
  passed: ['debug', 'Done'],
  failed: ['error', 'Failed'],
  waived: ['warn', 'Waived'],
  error: ['error', 'Stopped'],
  cancelled: ['warn', 'Cancelled'],
}

export function outcomeLines({ id, state, cached, reason, problem }: StepResult, ms: number): LogLine[] {
  const outcome = OUTCOMES[state]
  if (!outcome) return []
  if (cached && state === 'passed') return [{ ms, step: id, level: 'info', message: 'Reused: nothing changed.' }]
  const why = problem?.message ?? reason
  return [{ ms, step: id, level: outcome[0], message: why ? `${outcome[1]}: ${why}` : `${outcome[1]}.` }]
}

/** A kept log with each step's outcome after that step's own lines. */
export function withOutcomes(log: LogLine[], steps: StepResult[]): LogLine[] {
  const lastMs = new Map(log.map((line) => [line.step, line.ms]))
  const order = new Map(steps.map((step, index) => [step.id, index]))
  const place = ({ step }: LogLine): number => (step ? (order.get(step) ?? 0) : -1)
  let ms = 0
  const outcomes = steps.flatMap((step) => {
    ms = lastMs.get(step.id) ?? ms
    return outcomeLines(step, ms)
  })
  return [...log, ...outcomes].sort((a, b) => a.ms - b.ms || place(a) - place(b))
}
