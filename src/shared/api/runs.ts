import * as z from 'zod'
import type { RunComparison } from '../compare-runs'
import { QC_MODES } from '../config/schema'
import type { LogLine, RunEvent, RunSummary } from '../events'
import { STAGES } from '../reports'
import { defineArea, garmentRef, nothing, pathText, takes } from './define'

const runOrder = z.object({
  configPaths: z.array(pathText).min(1).max(10_000),
  qc: z.enum(QC_MODES).optional(),
  from: z.enum(STAGES).optional(),
  to: z.enum(STAGES).optional(),
  gateStop: z.boolean().optional(),
  force: z.boolean().optional(),
})
export type RunOrder = z.infer<typeof runOrder>

/** Runs go one at a time. `done` counts those that have ended since the queue was last empty. */
export interface RunQueue {
  active?: string
  waiting: string[]
  done: number
}

/** The share of the whole queue that is done, counting the active run's finished steps. */
export function queueFraction({ waiting, done }: RunQueue, summary: RunSummary | undefined): number {
  const planned = summary?.steps.filter((step) => step.state !== 'skipped' && step.state !== 'not-run') ?? []
  const ended = planned.filter((step) => step.state !== 'pending' && step.state !== 'running')
  return (done + ended.length / Math.max(1, planned.length)) / (done + 1 + waiting.length)
}

const runRef = garmentRef.extend({ id: z.string().max(100) })

export const runsApi = defineArea('runs', {
  /** Answers when the last of these garments has run. One that was cancelled while it waited has no summary. */
  start: takes(runOrder).returns<RunSummary[]>(),
  /** Stops the active run and drops those that wait. */
  cancel: takes(nothing).returns(),
  queue: takes(nothing).returns<RunQueue>(),
  /** Lists a garment's runs, newest first. */
  history: takes(garmentRef).returns<RunSummary[]>(),
  log: takes(runRef).returns<LogLine[]>(),
  compare: takes(garmentRef.extend({ before: runRef.shape.id, after: runRef.shape.id })).returns<RunComparison>(),
  openReport: takes(runRef).returns(),
}).emits<{
  queue: RunQueue
  /** The active run's events, in batches. */
  events: RunEvent[]
  /** The queue has emptied after a long while, or after several garments. */
  finished: { title: string; text: string; hasFaults: boolean }
}>()
