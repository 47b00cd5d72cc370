import type { RunStatus, RunSummary } from '../../../shared/events'

/** A run that takes this long gets a notice, since the artist may have turned to something else. */
const LONG_MS = 10_000

const OUTCOMES: Partial<Record<RunStatus, string>> = {
  passed: 'passed',
  waived: 'passed with a waiver',
  failed: 'failed a check',
  error: 'could not be checked',
}

/** What to tell the artist when the queue empties. A short single run and a cancelled one need no notice. */
export function endNotice(all: RunSummary[]): { title: string; text: string; hasFaults: boolean } | undefined {
  // A garment that ran twice counts once, by its worse result.
  const runs = [
    ...new Map(all.toSorted((a, b) => a.exitCode - b.exitCode).map((run) => [run.configPath, run])).values(),
  ]
  const isLong = all.reduce((ms, run) => ms + run.ms, 0) >= LONG_MS
  if ((runs.length < 2 && !isLong) || runs.some((run) => run.status === 'cancelled')) return undefined
  const tallies = Object.entries(OUTCOMES).flatMap(([status, words]) => {
    const these = runs.filter((run) => run.status === status)
    return these.length > 0 ? [`${these.length === 1 ? these[0].name : these.length} ${words}`] : []
  })
  return {
    title: runs.length === 1 ? 'The run has ended' : `${runs.length} runs have ended`,
    text: `${tallies.join('; ')}.`,
    hasFaults: runs.some((run) => run.status === 'failed' || run.status === 'error'),
  }
}
