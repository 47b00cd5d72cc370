/** What the test bed and the rasteriser share: which frames to draw, and how they are compared and blessed. */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { asList } from '../../../shared/config/fields'
import { QC_PROFILES } from '../../../shared/config/qc'
import { InputError } from '../../../shared/errors'
import type { Body, Pose } from '../../../shared/model'
import { frameTimes, samplePose } from '../../core/geometry/clip'
import { decodeImage } from '../../core/image/image'
import { writeAtomic } from '../../io/files/atomic'
import { readImage } from '../../io/image/read-image'
import { findClips } from '../../measure/penetration/find-clips'
import { findPacks } from '../../project/config/game-dir'
import { resolveConfig } from '../../project/config/resolve'
import type { StepContext } from '../../project/work/step-context'
import { loadBodyOf } from '../sources/body-cache'
import type { CapturePlan } from './capture-plan'
import { frameDifference } from './frame-difference'
import type { Neighbour } from './neighbours'
import { assetsOf } from './project'
import type { Captured } from './script-capture'

/**
 * The share of a frame's pixels that may change. One machine draws a frame alike each time, so a few dozen pixels are a
 * real change.
 */
const DEFAULT_MAX_DIFF = 0.0001

interface Shot {
  name: string
  pose: Pose
}

export interface Shoot {
  body: Body
  bodyPath: string
  /** The set's GLBs that have been exported. */
  garments: string[]
  shots: Shot[]
  missingClips: string[]
}

/** Writes each shot's PNG to the capture folder, then compares or blesses them as the plan says. */
export async function judgeFrames(
  context: StepContext,
  plan: CapturePlan,
  { shots, missingClips }: Shoot,
  draw: (shot: Shot) => Promise<Uint8Array>,
): Promise<Captured> {
  const { maxDiff = DEFAULT_MAX_DIFF } = plan
  const failures: Captured['failures'] = []
  let worst = 0
  for (const [index, shot] of shots.entries()) {
    const { name } = shot
    context.signal.throwIfAborted()
    context.progress(index, shots.length)
    const png = await draw(shot)
    await writeAtomic(join(plan.outDir, name), png, { durable: false })
    const changed = plan.mode === 'diff' ? await changedShare(join(plan.baselineDir, name), png) : 0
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
    caveats: missingClips.map((clip) => `No clip pack has the clip "${clip}".`),
  }
}

const percent = (share: number): string => `${Number((share * 100).toPrecision(3))}%`

async function changedShare(baselinePath: string, png: Uint8Array): Promise<number> {
  if (!existsSync(baselinePath) || readFileSync(baselinePath).equals(png)) return 0
  return frameDifference(await readImage(baselinePath), await decodeImage(png)).changed
}

/**
 * Plans the frames to draw. The set's first garment gives the body and the clips, so that all its garments get the same
 * frames. `suffix` ends each frame's name, which keeps one renderer's frames from being compared with another's.
 */
export async function planShoot(
  context: StepContext,
  plan: CapturePlan,
  members: Neighbour[],
  suffix = '',
): Promise<Shoot> {
  const [first] = members
  const { workspace, gameDir } = context
  const isOwn = first.name === context.config.name
  const { config } = isOwn ? context : await resolveConfig({ configPath: first.configPath, workspace, gameDir })
  const body = isOwn ? await context.body() : (await loadBodyOf(config)).body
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
  // A frame is named by how far into its clip it is, so that light QC's frames are among deep QC's.
  const shots = found.flatMap(({ wanted, clip }) =>
    frameTimes(clip, plan.frames).map((seconds, index) => {
      const share = String(Number(((100 * index) / plan.frames).toFixed(1)))
      const name = `${plan.gender ? 'female' : 'male'}_${wanted.replace(/[^\p{L}\p{N}-]+/gu, '_')}_at_${share}${suffix}.png`
      return { name, pose: samplePose(body.rig, clip, seconds) }
    }),
  )
  const garments = [...new Set(members.flatMap(assetsOf).map(({ path }) => path))].filter((path) => existsSync(path))
  return { body, bodyPath: config.body, garments, shots, missingClips: missing }
}
