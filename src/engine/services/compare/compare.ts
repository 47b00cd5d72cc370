/** Runs the built-in engine in a scratch folder, and holds its result against what the studio's scripts last made. */
import { join } from 'node:path'
import { formatPath, type JsonObject, valueAt, withValue } from '../../../shared/config/json'
import type { EngineComparison, EngineResult } from '../../../shared/engine-comparison'
import { toProblem } from '../../../shared/errors'
import type { RunRequest } from '../../../shared/events'
import { STEPS } from '../../../shared/steps'
import { inScratchFolder } from '../../adapters/blender/run-script'
import type { JobHooks } from '../../core/threads/job'
import { islandsIn } from '../../pipeline/census/studio-census'
import { STEP_TABLE } from '../../pipeline/plan/plan'
import { GarmentRun } from '../../pipeline/runner/garment-run'
import { newSummary } from '../../pipeline/runner/summary'
import { composeConfig } from '../../project/config/compose'
import { type Resolution, resolveConfig } from '../../project/config/resolve'
import { readWorkState } from '../../project/work/work-state'
import { matchIslands } from './compare-islands'
import { measureExports } from './measure-exports'

/** Compares the two backends. `request` is the run that brought the studio's side up to date. */
export async function compareEngines(request: RunRequest, hooks: JobHooks): Promise<EngineComparison> {
  const theirs = await resolveConfig(request)
  const { text, unknownKeys } = await asBuiltin(request)
  return inScratchFolder(async (workDir) => {
    const problem = await runBuiltin({ ...request, text }, workDir, hooks)
    hooks.signal.throwIfAborted()
    const [studio, builtin] = [resultIn(theirs.workDir), { ...resultIn(workDir), problem }]
    const { figures, ...together } = await measureExports(
      theirs.config,
      [theirs.workDir, ...(problem ? [] : [workDir])],
      hooks.signal,
    )
    return {
      studio: { ...studio, exported: figures[0] },
      builtin: { ...builtin, exported: figures[1] },
      islandNumbers: studio.islands && builtin.islands && matchIslands(studio.islands, builtin.islands),
      unknownKeys,
      ...together,
    }
  })
}

/** The config for the built-in engine, with its parents merged in and without the keys that the engine cannot take. */
async function asBuiltin(request: RunRequest): Promise<{ text: string; unknownKeys: string[] }> {
  const { extends: _parent, ...authored } = (await composeConfig(request)).authored
  let config: JsonObject = { ...authored, engine: 'builtin' }
  const unknownKeys: string[] = []
  for (;;) {
    const text = JSON.stringify(config)
    const { findings } = await composeConfig({ ...request, text })
    const foreign = findings
      .filter(({ severity, message }) => severity === 'error' || message.startsWith('Unknown key'))
      .map(({ path }) =>
        path.slice(
          0,
          [...path, 0].findIndex((key) => typeof key === 'number'),
        ),
      )
      .filter((path) => path.length > 0 && valueAt(config, path) !== undefined)
    if (foreign.length === 0) return { text, unknownKeys: [...new Set(unknownKeys)] }
    unknownKeys.push(...foreign.map(formatPath))
    config = foreign.reduce((rest, path) => withValue(rest, path, undefined), config)
  }
}

async function runBuiltin(
  { text, ...request }: RunRequest & { text: string },
  workDir: string,
  hooks: JobHooks,
): Promise<EngineResult['problem']> {
  let resolution: Resolution
  try {
    resolution = { ...(await resolveConfig({ ...request, text })), workDir, editsDir: join(workDir, 'edits') }
  } catch (error) {
    return toProblem(error)
  }
  return (await new GarmentRun(newSummary(request.configPath), resolution, request, hooks, STEP_TABLE).perform())
    .problem
}

function resultIn(workDir: string): EngineResult {
  const { steps } = readWorkState(workDir)
  const ms = STEPS.reduce((sum, { id, group }) => sum + (group === 'mesh' ? (steps[id]?.ms ?? 0) : 0), 0)
  return { ms, islands: islandsIn(workDir) }
}
