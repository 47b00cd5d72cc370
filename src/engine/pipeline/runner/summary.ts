/** How a run's summary starts, changes and ends. The runner and the worker's host share it. */
import { parse, resolve } from 'node:path'
import { toProblem } from '../../../shared/errors'
import { EXIT, type ExitCode, type RunStatus, type RunSummary, type StepResult } from '../../../shared/events'

const EXIT_OF_STATUS: Record<RunStatus, ExitCode> = {
  running: EXIT.error,
  passed: EXIT.pass,
  waived: EXIT.pass,
  failed: EXIT.gateFailed,
  error: EXIT.error,
  cancelled: EXIT.cancelled,
}

export function newSummary(configPath: string): RunSummary {
  const startedAt = new Date().toISOString()
  return {
    id: `${startedAt.replace(/[-:.Z]/g, '')}-${Math.random().toString(16).slice(2, 6)}`,
    name: parse(configPath).name,
    configPath: resolve(configPath),
    startedAt,
    ms: 0,
    status: 'running',
    exitCode: EXIT_OF_STATUS.running,
    steps: [],
    banner: [],
    warnings: [],
    outputs: [],
  }
}

export function withStep(summary: RunSummary, step: StepResult): RunSummary {
  return { ...summary, steps: summary.steps.map((other) => (other.id === step.id ? step : other)) }
}

/** Gives the verdict, and settles each step that had not ended. `error` is whatever was thrown, if anything was. */
export function endSummary(summary: RunSummary, ending: { error?: unknown; cancelled?: boolean } = {}): RunSummary {
  const problem = ending.error === undefined || ending.cancelled ? undefined : toProblem(ending.error)
  const steps = summary.steps.map((step): StepResult => {
    if (step.state === 'running')
      return problem ? { ...step, state: 'error', problem } : { ...step, state: 'cancelled' }
    return step.state === 'pending' ? { ...step, state: 'not-run', reason: 'the run stopped before it' } : step
  })
  const verdict = (['failed', 'waived'] as const).find((state) => steps.some((step) => step.state === state))
  const status = ending.cancelled ? 'cancelled' : problem ? 'error' : (verdict ?? 'passed')
  const ms = Date.now() - Date.parse(summary.startedAt)
  return { ...summary, steps, status, exitCode: EXIT_OF_STATUS[status], ms, problem }
}
