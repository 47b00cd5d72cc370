/** Past runs, a folder each under `work/<name>/runs/`: the summary, the log, the reports and their pictures. */
import { closeSync, existsSync, openSync, readFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { RunEvent, RunSummary } from '../../../shared/events'
import type { PastRun } from '../../../shared/history'
import { GATES, type GateReport } from '../../../shared/reports'
import { namesIn, removePath, writeAtomic } from '../../io/files/atomic'
import { writeError } from '../../io/files/file-error'
import { lockHolder } from '../../io/files/lock'
import { readStored, writeStored } from '../../io/files/stored'
import { lockFolder, readWorkState, reportFile } from '../../project/work/work-state'
import { endSummary, withStep } from './summary'

const VERSION = 1
const RUN_ID = /^\d{8}T\d{9}-[0-9a-f]+$/
/** How many runs are kept. The modes are counted apart, so that a day of light runs cannot push out the deep ones. */
const KEPT_RUNS = { light: 20, deep: 10 }
const SCRATCH = { durable: false }

const runFolder = (workDir: string, id: string): string => join(workDir, 'runs', id)

/** Writes a run's history as it happens, so that a killed run still leaves its log. */
export class RunRecorder {
  private constructor(
    private readonly folder: string,
    private readonly events: number,
  ) {}

  static async start(workDir: string, summary: RunSummary): Promise<RunRecorder> {
    await settleLastRun(workDir)
    const folder = runFolder(workDir, summary.id)
    await writeStored(join(folder, 'run.json'), VERSION, summary, SCRATCH)
    try {
      return new RunRecorder(folder, openSync(join(folder, 'events.jsonl'), 'a'))
    } catch (error) {
      throw writeError(error, folder)
    }
  }

  append(event: RunEvent): void {
    if (event.type !== 'log' && event.type !== 'step') return
    try {
      writeSync(this.events, `${JSON.stringify(event)}\n`)
    } catch {
      // The error is dropped, since the run's next real write meets the same fault and reports it.
    }
  }

  keep(relativePath: string, data: Uint8Array | string): Promise<void> {
    return writeAtomic(join(this.folder, relativePath), data, SCRATCH)
  }

  async end(summary: RunSummary): Promise<void> {
    closeSync(this.events)
    await writeStored(join(this.folder, 'run.json'), VERSION, summary, SCRATCH)
  }
}

/** Writes the ending of a run whose thread was stopped before it could. */
export async function recordEnding(summary: RunSummary): Promise<void> {
  const file = summary.workDir && join(runFolder(summary.workDir, summary.id), 'run.json')
  if (file && existsSync(file)) await writeStored(file, VERSION, summary, SCRATCH)
}

/** Writes the ending of the last run if that was killed. Call it while holding the lock. */
async function settleLastRun(workDir: string): Promise<void> {
  const [id] = runIds(workDir)
  const stored = id ? readableSummary(workDir, id) : undefined
  if (stored?.status === 'running') await recordEnding({ ...cutOff(workDir, stored), workDir })
}

/** Removes the oldest runs of each QC mode. A folder that we cannot read as a run is left alone. */
export async function pruneRuns(workDir: string): Promise<void> {
  const ids = runIds(workDir)
  if (ids.length <= KEPT_RUNS.deep) return
  const seen = { light: 0, deep: 0 }
  for (const id of ids) {
    const mode = readableSummary(workDir, id)?.qc?.mode
    if (mode && ++seen[mode] > KEPT_RUNS[mode]) await removePath(runFolder(workDir, id))
  }
}

/** Lists a garment's runs, newest first. */
export function listRuns(workDir: string): RunSummary[] {
  return runIds(workDir).flatMap((id) => {
    const summary = readableSummary(workDir, id)
    return summary ? [settled(workDir, summary)] : []
  })
}

export function readRun(workDir: string, id: string): PastRun {
  const folder = runFolder(workDir, id)
  const stored = RUN_ID.test(id) ? readStored<RunSummary>(join(folder, 'run.json'), VERSION) : undefined
  if (!stored)
    throw new InputError({ file: folder, message: 'This run is no longer in the history.', fix: 'Choose a newer one.' })
  const kept = (name: string): unknown[] =>
    existsSync(join(folder, name)) ? [JSON.parse(readFileSync(join(folder, name), 'utf8'))] : []
  const reports = GATES.flatMap((gate) => kept(reportFile(gate))) as GateReport[]
  const [resolved = {}] = kept('resolved.json') as PastRun['resolved'][]
  const log = readEvents(folder).flatMap((event) => (event.type === 'log' ? [event] : []))
  return { summary: settled(workDir, stored), folder, resolved, reports, log }
}

function runIds(workDir: string): string[] {
  return namesIn(join(workDir, 'runs'))
    .filter((name) => RUN_ID.test(name))
    .reverse()
}

function readableSummary(workDir: string, id: string): RunSummary | undefined {
  try {
    return readStored<RunSummary>(join(runFolder(workDir, id), 'run.json'), VERSION)
  } catch {
    return undefined
  }
}

/** Marks a run that has no ending as cut off, unless it is still under way. */
function settled(workDir: string, stored: RunSummary): RunSummary {
  if (stored.status !== 'running') return stored
  const isUnderWay = lockHolder(lockFolder(workDir)) && readWorkState(workDir).lastRun?.id === stored.id
  return isUnderWay ? piecedTogether(workDir, stored) : cutOff(workDir, stored)
}

function piecedTogether(workDir: string, stored: RunSummary): RunSummary {
  const steps = readEvents(runFolder(workDir, stored.id)).flatMap((event) => (event.type === 'step' ? event.step : []))
  return steps.reduce(withStep, stored)
}

function cutOff(workDir: string, stored: RunSummary): RunSummary {
  const summary = endSummary(piecedTogether(workDir, stored), { cancelled: true })
  return { ...summary, ms: summary.steps.reduce((sum, step) => sum + (step.ms ?? 0), 0) }
}

function readEvents(folder: string): RunEvent[] {
  const path = join(folder, 'events.jsonl')
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : []
  return lines.flatMap((line) => {
    try {
      return [JSON.parse(line)]
    } catch {
      // A kill or a full disk cut this line short.
      return []
    }
  })
}
