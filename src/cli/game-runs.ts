/** What the game's stages add to `garment run` and `garment signoff`. */
import { InputError } from '../shared/errors'
import { EXIT, type ExitCode, type RunRequest, type RunSummary } from '../shared/events'
import { awaitsBlessing, verifyMetrics } from '../shared/game'
import { type GateReport, STAGES } from '../shared/reports'
import { plain, printJson, shortPath, terminal } from './print'
import {
  type GarmentResult,
  type PlannedRun,
  printTally,
  type RunManyOptions,
  runMany,
  worstExitCode,
} from './run-many'
import { sharedWorker } from './shared-worker'

const RULE = '='.repeat(78)

/**
 * Runs garments as `runMany` does, but verifies each set whole, and ends the output with a tally and any bless banner.
 */
export async function runIntoGame(runs: PlannedRun[], options: RunManyOptions): Promise<GarmentResult[]> {
  const { runSetsTogether } = await import('../engine/adapters/godot/run-sets')
  const reports = new Map<string, GateReport[]>()
  const summaries = await runSetsTogether(runs, async (some): Promise<RunSummary[]> => {
    const results = await runMany(some, options)
    for (const { summary, reports: more } of results)
      reports.set(summary.configPath, [...(reports.get(summary.configPath) ?? []), ...more])
    return results.map(({ summary }) => summary)
  })
  if (!options.json && summaries.length > 1) printTally(summaries)
  if (!options.json) printBlessBanner([...reports.values()].flat())
  return summaries.map((summary) => ({ summary, reports: reports.get(summary.configPath) ?? [] }))
}

function printBlessBanner(reports: GateReport[]): void {
  const captures = reports.flatMap((report) => verifyMetrics(report)?.capture ?? []).filter(awaitsBlessing)
  if (captures.length === 0) return
  const lines = [
    'NO BASELINE: these frames were captured, but compared with nothing. LOOK AT THEM:',
    ...new Set(captures.map(({ out_dir }) => `  ${shortPath(out_dir)}`)),
    'If they are right, run verify again with GARMENT_BLESS=1 or --bless-baseline.',
    'Every later run is compared with the frames that you bless, including any fault in them.',
  ]
  terminal.line([RULE, ...lines, RULE].join('\n'))
}

/** Runs whatever stages were asked for before `import`, then shows what import would delete, and stops. */
export async function dryRunImport(
  runs: PlannedRun[],
  { from, to }: Pick<RunRequest, 'from' | 'to'>,
  options: RunManyOptions,
): Promise<ExitCode> {
  const importAt = STAGES.indexOf('import')
  const first = STAGES.indexOf(from ?? (to ? 'census' : 'import'))
  if (first > importAt || STAGES.indexOf(to ?? 'import') < importAt)
    throw new InputError({
      message: '--dry-run previews import, which this run leaves out.',
      fix: 'Use --from import.',
    })
  const earlier =
    first < importAt
      ? await runMany(
          runs.map((run) => ({ ...run, to: 'register' })),
          options,
        )
      : []
  const exitCode = worstExitCode(earlier)
  if (exitCode >= EXIT.error) return exitCode
  for (const run of runs) {
    const lines = await sharedWorker().service('importPreview').dryRunImport(run, { signal: options.signal })
    if (options.json) printJson({ type: 'dry-run', config: run.configPath, lines })
    else
      terminal.line(
        plain([`Dry run of import for ${shortPath(run.configPath)}; nothing is imported.`, ...lines].join('\n')),
      )
  }
  return exitCode
}
