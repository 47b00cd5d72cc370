import type { RunRequest, RunSummary } from '../../../shared/events'
import type { JobHooks } from '../../core/threads/job'
import { resolveConfig } from '../../project/config/resolve'
import type { StepTable } from '../plan/entry'
import { STEP_TABLE } from '../plan/plan'
import { GarmentRun } from './garment-run'
import { endSummary, newSummary } from './summary'

/**
 * Runs a range of one garment's stages and gates on this thread. It never rejects: the summary holds the verdict or
 * the problem, and is also the last event. To be able to cancel a busy step, go through `EngineWorker`.
 */
export async function runGarment(
  request: RunRequest,
  hooks: JobHooks,
  table: StepTable = STEP_TABLE,
): Promise<RunSummary> {
  let summary = newSummary(request.configPath)
  try {
    const { configPath, workspace, qc, gateStop, gameDir } = request
    const resolution = await resolveConfig({ configPath, workspace, qc, gateStop, gameDir })
    // Results of the other QC mode count too. It is resolved now, since the config may be saved again during the run.
    const isDeep = resolution.qcMode.mode === 'deep'
    const other = await resolveConfig({ configPath, workspace, gameDir, qc: isDeep ? 'light' : 'deep' }).catch(
      () => undefined,
    )
    const modes = isDeep ? { light: other ?? resolution, deep: resolution } : { light: resolution, deep: other }
    summary = await new GarmentRun(summary, resolution, request, hooks, table, modes).perform()
  } catch (error) {
    summary = endSummary(summary, { error, cancelled: hooks.signal.aborted })
  }
  hooks.emit({ type: 'run-end', summary })
  return summary
}
