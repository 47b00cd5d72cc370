/** What a work folder remembers of the files that its runs put in `out_dir`. */
import { existsSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { portablePath } from '../../io/files/portable-path'
import { isWithin } from '../../io/files/within'
import { type Resolution, resolveConfig } from '../../project/config/resolve'
import type { PlacedFile, WorkState } from '../../project/work/work-state'

const EXPORTED = /\.glb$|_body_mask\.json$/i

/**
 * Returns the placed files by their paths relative to the workspace. An older work folder has only the hashes of what
 * it wrote.
 */
export function placementsOf({ workspace, workDir, config }: Resolution, state: WorkState): Record<string, PlacedFile> {
  if (state.placed) return state.placed
  const written = Object.entries(state.written).map(([path, { sha256 }]) => ({ path: resolve(workDir, path), sha256 }))
  const exported = written.filter(({ path }) => EXPORTED.test(path) && dirname(path) === config.export?.out_dir)
  return Object.fromEntries(
    exported.map(({ path, sha256 }) => [portablePath(workspace, path), { sha256, config: state.config ?? '' }]),
  )
}

/**
 * This garment's placements in its present `out_dir`, by absolute path. Configs of one name share a work folder, and
 * each keeps its own files. A config that is gone, or has another name now, was this one before a rename.
 */
export async function ownPlacements(resolution: Resolution, state: WorkState): Promise<Map<string, PlacedFile>> {
  const { workspace, workDir, configPath, config } = resolution
  const isOwn = async (placer: string): Promise<boolean> => {
    if (placer === configPath || !existsSync(placer)) return true
    const other = await resolveConfig({ configPath: placer, workspace }).catch(() => undefined)
    return other !== undefined && other.workDir !== workDir
  }
  const own = new Map<string, PlacedFile>()
  for (const [name, placement] of Object.entries(placementsOf(resolution, state))) {
    const path = resolve(workspace, name)
    if (config.export && isWithin(config.export.out_dir, path) && (await isOwn(resolve(workspace, placement.config))))
      own.set(path, placement)
  }
  return own
}
