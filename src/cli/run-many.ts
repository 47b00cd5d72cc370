import { availableParallelism } from 'node:os'
import { resolve } from 'node:path'
import { endSummary, newSummary } from '../engine/pipeline/runner/summary'
import type { BatchEntry, BatchRequest } from '../engine/services/jobs/batch'
import { InputError } from '../shared/errors'
import { EXIT, type ExitCode, type RunEvent, type RunRequest, type RunSummary } from '../shared/events'
import type { GateReport } from '../shared/reports'
import { EngineWorker } from '../worker/engine-worker'
import { type Output, printJson, runPrinter, terminal, verdictLine } from './print'
import { sharedWorker } from './shared-worker'

export interface GarmentResult {
  summary: RunSummary
  reports: GateReport[]
}

export type PlannedRun = RunRequest & Pick<BatchEntry, 'clash' | 'after'>

export interface RunManyOptions {
  signal: AbortSignal
  /** How many garments run at once. The default is one for each core. */
  jobs?: number
  json?: boolean
  verbose?: boolean
}

/** The garments that a command line names. */
export async function chooseGarments(request: Omit<BatchRequest, 'cwd'>, signal?: AbortSignal): Promise<PlannedRun[]> {
  const { configPaths, workspace, gameDir } = request
  const garments =
    configPaths.length === 1 && !configPaths[0].includes('*')
      ? [{ configPath: resolve(configPaths[0]), workspace }]
      : await sharedWorker()
          .service('batch')
          .chooseBatch({ ...request, cwd: process.cwd() }, { signal })
  return garments.map((garment) => ({ ...garment, gameDir }))
}

/** One of `count` shares of the runs. Garments that are worn over one another stay together. */
export function shardOf(runs: PlannedRun[], index: number, count: number): PlannedRun[] {
  let groups: PlannedRun[][] = []
  for (const run of runs) {
    const linked = groups.filter((group) => group.some(({ configPath }) => run.after?.includes(configPath)))
    groups = [...groups.filter((group) => !linked.includes(group)), [...linked.flat(), run]]
  }
  return groups.filter((_, place) => place % count === index - 1).flat()
}

/** Runs garments side by side and prints them, going on past failures. The results are in the order given. */
export async function runMany(runs: PlannedRun[], options: RunManyOptions): Promise<GarmentResult[]> {
  const lanes = Math.min(runs.length, options.jobs ?? availableParallelism())
  const cores = Math.max(1, Math.floor(availableParallelism() / lanes))
  const results: GarmentResult[] = []
  const waiting = runs.entries()
  const started = new Map<string, Promise<GarmentResult>>()
  const lane = async (worker: EngineWorker): Promise<void> => {
    for (const [index, run] of waiting) {
      // Garments that run at once are each printed whole, when they end.
      const held: (() => void)[] = []
      const later: Output = {
        line: (text) => held.push(() => terminal.line(text)),
        error: (text) => held.push(() => terminal.error(text)),
      }
      const wasCancelled = options.signal.aborted
      const result = Promise.all((run.after ?? []).map((inner) => started.get(inner))).then(() =>
        runOne(worker, run, lanes > 1 || wasCancelled ? later : terminal, { ...options, cores }),
      )
      started.set(run.configPath, result)
      results[index] = await result
      if (wasCancelled) continue
      for (const print of held) print()
      if (runs.length > 1 && !options.json) terminal.line('')
    }
  }
  const workers = Array.from({ length: lanes }, (_, index) => (index === 0 ? sharedWorker() : new EngineWorker()))
  await Promise.all(workers.map(lane))
  return results
}

/** A cancel outranks an error, and an error a failed gate. */
export function worstExitCode(results: GarmentResult[]): ExitCode {
  return Math.max(EXIT.pass, ...results.map(({ summary }) => summary.exitCode)) as ExitCode
}

async function runOne(
  worker: EngineWorker,
  { clash, after: _after, ...request }: PlannedRun,
  output: Output,
  { signal, json, verbose, cores }: RunManyOptions & { cores: number },
): Promise<GarmentResult> {
  const reports: GateReport[] = []
  const print = runPrinter(output, verbose)
  const emit = (event: RunEvent): void => {
    if (event.type === 'report') reports.push(event.report)
    if (json) printJson({ ...event, config: request.configPath })
    else print(event)
  }
  if (!clash) return { summary: await worker.run(request, { emit, signal, cores }), reports }
  const summary = endSummary(newSummary(request.configPath), { error: new InputError(clash) })
  emit({ type: 'run-end', summary })
  return { summary, reports }
}

export function printTally(summaries: RunSummary[]): void {
  const statuses = ['passed', 'waived', 'failed', 'error', 'cancelled'] as const
  const tally = statuses.flatMap((status) => {
    const count = summaries.filter((summary) => summary.status === status).length
    return count > 0 ? [`${count} ${status === 'error' ? 'could not be checked' : status}`] : []
  })
  terminal.line(`${summaries.length} garments: ${tally.join(', ')}`)
  for (const summary of summaries)
    if (summary.status === 'failed' || summary.status === 'error') terminal.line(`  ${verdictLine(summary)}`)
}
