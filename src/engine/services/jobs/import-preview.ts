import type { GarmentRef } from '../../../shared/status'
import { previewImport } from '../../adapters/godot/import-assets'
import { scriptOf } from '../../adapters/godot/project'
import { requireTrust } from '../../adapters/studio/trust'
import type { Job } from '../../core/threads/job'
import { resolveConfig } from '../../project/config/resolve'
import { whileLocked } from '../../project/work/work-folder'
import { lockFolder } from '../../project/work/work-state'

/** Import's dry run. It is no step of a run, so it leaves no verdict and no history. */
export const dryRunImport: Job<GarmentRef, string[]> = async ({ configPath, workspace, gameDir }, hooks) => {
  const resolution = await resolveConfig({ configPath, workspace, gameDir })
  if (resolution.gameDir && scriptOf(resolution.gameDir, 'import')) await requireTrust(resolution.workspace)
  const trackProcess = (pid: number): (() => void) => hooks.hold?.({ kind: 'process', pid }) ?? (() => {})
  return whileLocked(lockFolder(resolution.workDir), hooks, () =>
    previewImport({ ...resolution, signal: hooks.signal, trackProcess }),
  )
}
