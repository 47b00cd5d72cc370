/** Which of a workspace's tops clear which of its bottoms, from the GLBs in their output folders. */
import { basename } from 'node:path'
import { penetrationSchema } from '../../../shared/config/penetration'
import type { OutfitPiece, OutfitPieces, PairFigures } from '../../../shared/outfit'
import { garmentFiles } from '../../../shared/shipped'
import { loadBodyOf } from '../../adapters/sources/body-cache'
import { clothOf } from '../../core/geometry/dressed'
import type { Job } from '../../core/threads/job'
import { checkLayers } from '../../measure/penetration/layer-check'
import { listPoses, thinned } from '../../measure/penetration/pose-list'
import { listGarments } from '../../pipeline/status/list-garments'
import { resolveConfig } from '../../project/config/resolve'
import { innerPaths } from '../../project/config/wear-over'
import { DEFAULT_MAX_CM2 } from '../outfit/check-outfit'
import { readOutfit } from '../outfit/read-outfit'

/** Slots are the studio's own words. A garment that has both kinds is a costume, and counts as a top. */
const TOP = /body|top|torso|chest|upper|shirt|coat|jacket/i
const BOTTOM = /leg|bottom|lower|pants|trousers|skirt|hips/i
/** A workspace has many pairs, so each is measured in a sample of the top's deep QC poses. */
const FRAMES = { aClip: 4, inAll: 60 }

export const outfitPieces: Job<{ workspace: string }, OutfitPieces> = async ({ workspace }) => {
  const bodies = new Map<string, OutfitPieces[number]>()
  for (const { configPath, name, shipped } of await listGarments(workspace)) {
    const files = shipped ? garmentFiles(shipped) : []
    if (files.length === 0) continue
    const { config } = await resolveConfig({ configPath, workspace })
    const group = bodies.get(config.body) ?? { body: basename(config.body), tops: [], bottoms: [] }
    bodies.set(config.body, group)
    const piece: OutfitPiece = {
      ...{ configPath, name, isStale: Boolean(shipped?.whyNotCurrent) },
      version: files.map(({ version }) => version).join(),
      wornOver: innerPaths(config.wear_over, configPath, workspace),
    }
    const slots = Object.values(config.parts).map(({ slot }) => slot)
    if (slots.some((slot) => TOP.test(slot) && !BOTTOM.test(slot))) group.tops.push(piece)
    else if (slots.some((slot) => BOTTOM.test(slot))) group.bottoms.push(piece)
  }
  return [...bodies.values()].filter(({ tops, bottoms }) => tops.length > 0 && bottoms.length > 0)
}

export const checkPair: Job<{ configPath: string; innerPath: string; workspace: string }, PairFigures> = async (
  { configPath, innerPath, workspace },
  { signal },
) => {
  const { config } = await resolveConfig({ configPath, workspace, qc: 'deep' })
  const { body } = await loadBodyOf(config)
  const worn = await readOutfit([innerPath, configPath], body, () => {}, workspace)
  const limits = penetrationSchema.parse({
    anim_pack: config.skin.anim_pack,
    ...config.expect.penetration,
    frames_per_clip: FRAMES.aClip,
  })
  const frames = thinned((await listPoses(body, limits)).frames, FRAMES.inAll)
  const { figures } = await checkLayers({
    ...{ body, limits, frames, signal, stem: 'layers' },
    layers: worn.map(({ name, garment }) => ({ name, parts: clothOf([garment]) })),
    limitIn: () => limits.max_poke_cm2 ?? DEFAULT_MAX_CM2,
  })
  return { ...figures[0], frames: frames.length }
}
