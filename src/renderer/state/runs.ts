import { create } from 'zustand'
import { type RunOrder, type RunQueue, runsApi } from '../../shared/api/runs'
import type { LogLine, RunEvent, RunSummary, StepId } from '../../shared/events'
import { outcomeLines } from '../../shared/step-outcome'
import { clientOf } from '../api/client'
import { saveEdits } from './unsaved'
import { garmentsClient } from './workspace'

export const runsClient = clientOf(runsApi)

export interface LiveRun {
  summary: RunSummary
  progress?: { step: StepId; fraction: number }
  /** Lines are appended in place, since copying a long log for each batch would stall the page. */
  log: LogLine[]
}

interface RunsState {
  queue: RunQueue
  /** The run that is going on, or else the last one. Earlier ones are read from their history. */
  live?: LiveRun
}

export const useRuns = create<RunsState>(() => ({ queue: { waiting: [], done: 0 } }))

/** Saves what is being edited, runs, and answers when the last garment is done. */
export async function runGarments(order: RunOrder): Promise<RunSummary[]> {
  await saveEdits()
  return runsClient.start(order)
}

export function useActivity(configPath: string): 'running' | 'queued' | undefined {
  return useRuns(({ queue }) => {
    if (queue.active === configPath) return 'running'
    return queue.waiting.includes(configPath) ? 'queued' : undefined
  })
}

function afterEvent(live: LiveRun | undefined, event: RunEvent): LiveRun | undefined {
  if (event.type === 'run-start') return { summary: event.summary, log: [] }
  if (event.type === 'run-end') {
    return { summary: event.summary, log: live?.summary.id === event.summary.id ? live.log : [] }
  }
  if (live?.summary.status !== 'running') return live
  if (event.type === 'log') live.log.push(event)
  if (event.type === 'progress') return { ...live, progress: { step: event.step, fraction: event.done / event.total } }
  if (event.type !== 'step') return live
  live.log.push(...outcomeLines(event.step, live.log.at(-1)?.ms ?? 0))
  const steps = live.summary.steps.map((step) => (step.id === event.step.id ? event.step : step))
  return { ...live, summary: { ...live.summary, steps } }
}

export async function startRuns(): Promise<void> {
  runsClient.on('queue', (queue) => useRuns.setState({ queue }))
  runsClient.on('events', (events) => {
    const live = events.reduce(afterEvent, useRuns.getState().live)
    useRuns.setState({ live: live && { ...live } })
  })
  // A later garment of the same name must not show this one's run.
  garmentsClient.on('changed', ({ removed }) => {
    if (removed.includes(useRuns.getState().live?.summary.configPath ?? '')) useRuns.setState({ live: undefined })
  })
  useRuns.setState({ queue: await runsClient.queue() })
}
