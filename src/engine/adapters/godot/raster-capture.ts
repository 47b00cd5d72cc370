/** Verify for a project with no test bed: the set's GLBs, as exported, drawn by our own rasteriser. */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { asList } from '../../../shared/config/fields'
import { QC_PROFILES } from '../../../shared/config/qc'
import { InputError } from '../../../shared/errors'
import { NOT_IN_ENGINE } from '../../../shared/game'
import type { Body, Pose } from '../../../shared/model'
import { frameTimes, samplePose } from '../../core/geometry/clip'
import { encodePng, type Image } from '../../core/image/image'
import { writeAtomic } from '../../io/files/atomic'
import { readSkinnedGarment } from '../../io/gltf/read-skinned'
import { readImage } from '../../io/image/read-image'
import { findClips } from '../../measure/penetration/find-clips'
import { findPacks } from '../../project/config/game-dir'
import { resolveConfig } from '../../project/config/resolve'
import type { StepContext } from '../../project/work/step-context'
import { loadBody } from '../sources/body-cache'
import type { CapturePlan } from './capture-plan'
import { drawOutfit } from './draw-outfit'
import { frameDifference } from './frame-difference'
import type { Neighbour } from './neighbours'
import { assetsOf } from './project'
import type { Captured } from './script-capture'

/** The rasteriser repeats itself exactly, so about 30 pixels are a real change. */
const DEFAULT_MAX_DIFF = 0.0001

interface Shoot {
  body: Body
  shots: { name: string; pose: Pose }[]
  missingClips: string[]
}

export async function captureWithRasteriser(
  context: StepContext,
  plan: CapturePlan,
  members: Neighbour[],
): Promise<Captured> {
  const { body, shots, missingClips } = await setUp(context, plan, members[0])
  const paths = new Set(members.flatMap(assetsOf).map(({ path }) => path))
  const garments = await Promise.all(
    [...paths].filter((path) => existsSync(path)).map((path) => readSkinnedGarment(path, body)),
  )
  const { maxDiff = DEFAULT_MAX_DIFF } = plan
  const failures: Captured['failures'] = []
  let worst = 0
  for (const [index, { name, pose }] of shots.entries()) {
    context.signal.throwIfAborted()
    context.progress(index, shots.length)
    const image = await drawOutfit(body, garments, pose)
    const png = await encodePng(image)
    await writeAtomic(join(plan.outDir, name), png, { durable: false })
    const changed = plan.mode === 'diff' ? await changedShare(join(plan.baselineDir, name), png, image) : 0
    worst = Math.max(worst, changed)
    if (changed > maxDiff) {
      const detail = `${percent(changed)} of the pixels differ from the baseline (limit ${percent(maxDiff)}).`
      failures.push({ part: plan.set, frame: name, rule: 'max_diff', detail })
    }
  }
  const frames = shots.map(({ name }) => name)
  if (plan.mode === 'bless')
    for (const name of frames) await writeAtomic(join(plan.baselineDir, name), readFileSync(join(plan.outDir, name)))
  return {
    ...{ frames, failures, pass: failures.length === 0, warnings: [] },
    metrics: { frames: frames.length, ...(plan.mode === 'diff' && { changed_percent: worst * 100 }) },
    caveats: [NOT_IN_ENGINE, ...missingClips.map((clip) => `No clip pack has the clip "${clip}".`)],
  }
}

const percent = (share: number): string => `${Number((share * 100).toPrecision(3))}%`

async function changedShare(baselinePath: string, png: Uint8Array, image: Image): Promise<number> {
  if (!existsSync(baselinePath) || readFileSync(baselinePath).equals(png)) return 0
  return frameDifference(await readImage(baselinePath), image).changed
}

/** The set's first garment gives the body and the clips, so that each garment of it sees the same frames. */
async function setUp(context: StepContext, plan: CapturePlan, first: Neighbour): Promise<Shoot> {
  const { workspace, gameDir } = context
  const isOwn = first.name === context.config.name
  const { config } = isOwn ? context : await resolveConfig({ configPath: first.configPath, workspace, gameDir })
  const body = isOwn ? await context.body() : (await loadBody(config.body)).body
  // Packs that no QC mode changes come first.
  const packs = new Set([
    ...asList(config.skin.anim_pack),
    ...findPacks(QC_PROFILES['expect.penetration.anim_pack'].deep, workspace, gameDir),
    ...asList(config.expect.penetration?.anim_pack),
  ])
  const { found, missing } = await findClips(body, plan.clips, [...packs], {
    aliases: config.expect.penetration?.clip_aliases,
  })
  if (found.length === 0)
    throw new InputError({
      file: first.configPath,
      place: 'verify.clips',
      message: `No clip pack has ${missing.join(', ')}, so there is nothing to capture.`,
      fix: 'Set skin.anim_pack to a GLB of clips for this skeleton.',
    })
  // Named by how far into its clip a frame is, so that light QC's frames are among deep QC's.
  const shots = found.flatMap(({ wanted, clip }) =>
    frameTimes(clip, plan.frames).map((seconds, index) => {
      const share = String(Number(((100 * index) / plan.frames).toFixed(1)))
      const name = `${plan.gender ? 'female' : 'male'}_${wanted.replace(/[^\p{L}\p{N}-]+/gu, '_')}_at_${share}.png`
      return { name, pose: samplePose(body.rig, clip, seconds) }
    }),
  )
  return { body, shots, missingClips: missing }
}
