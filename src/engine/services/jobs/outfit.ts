import type { OutfitResult } from '../../../shared/api/outfit'
import { penetrationSchema } from '../../../shared/config/penetration'
import { loadBodyOf } from '../../adapters/sources/body-cache'
import type { Job } from '../../core/threads/job'
import { resolveConfig } from '../../project/config/resolve'
import { checkOutfit } from '../outfit/check-outfit'
import { readOutfit } from '../outfit/read-outfit'

interface OutfitRequest {
  /** The garment whose body, clips and limits the outfit is checked with. */
  configPath: string
  workspace: string
  paths: string[]
}

const MOST_PICTURES = 3

/** The app's outfit check. Its pictures come back with the report; it writes nothing. */
export const checkExports: Job<OutfitRequest, OutfitResult> = async ({ configPath, workspace, paths }, { signal }) => {
  const { config } = await resolveConfig({ configPath, workspace, qc: 'deep' })
  const { body } = await loadBodyOf(config)
  const notes: string[] = []
  const garments = await readOutfit(paths, body, (note) => notes.push(note), workspace)
  // Gape bands are left out, since they name one garment's parts and its own gate checks them.
  const limits = penetrationSchema.parse({
    anim_pack: config.skin.anim_pack,
    ...config.expect.penetration,
    gape: {},
    max_render_frames: MOST_PICTURES,
  })
  const pictures: OutfitResult['pictures'] = {}
  const write = async (path: string, data: Uint8Array | string): Promise<void> => {
    if (typeof data !== 'string') pictures[path] = data
  }
  const report = await checkOutfit({ body, garments, limits, signal, write })
  return { report: { ...report, warnings: [...notes, ...(report.warnings ?? [])] }, pictures }
}
