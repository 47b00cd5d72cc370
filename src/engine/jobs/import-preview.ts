import type { GarmentRef } from '../../shared/status'
import { resolveConfig } from '../config/resolve'
import type { Job } from '../pipeline/job'
import { whileLocked } from '../pipeline/work-folder'
import { lockFolder } from '../pipeline/work-state'
import { previewImport } from '../tools/game/import-assets'
import { scriptOf } from '../tools/game/project'
import { requireTrust } from '../tools/studio/trust'

/** Import's dry run. It is no step of a run, so it leaves no verdict and no history. */
export const job: Job<GarmentRef, string[]> = async ({ configPath, workspace, gameDir }, hooks) => {
  const resolution = await resolveConfig({ configPath, workspace, gameDir })
  if (resolution.gameDir && scriptOf(resolution.gameDir, 'import')) await requireTrust(resolution.workspace)
  const trackProcess = (pid: number): (() => void) => hooks.hold?.({ kind: 'process', pid }) ?? (() => {})
  return whileLocked(lockFolder(resolution.workDir), hooks, () =>
    previewImport({ ...resolution, signal: hooks.signal, trackProcess }),
  )
}
