import { InputError } from '../../../shared/errors'
import type { RunRequest } from '../../../shared/events'
import { backendFor } from '../../pipeline/plan/backend'
import { resolveConfig } from '../../project/config/resolve'

/** The run that both engines make for a comparison. Like a watcher's, it places nothing in the output folder. */
export async function comparisonRun(
  garment: Pick<RunRequest, 'configPath' | 'workspace' | 'blender'>,
): Promise<RunRequest> {
  const resolution = await resolveConfig(garment)
  if (backendFor(resolution).runsScripts)
    return { ...garment, from: 'census', to: 'export', qc: 'deep', gateStop: false, trigger: 'watcher' }
  throw new InputError({
    file: resolution.configPath,
    place: 'engine',
    message: 'This garment already uses the built-in engine.',
    fix: 'To compare, set "engine": "studio" in a workspace that has garment_pipeline.py.',
  })
}
