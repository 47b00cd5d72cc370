import { ALL_CLIPS, asList } from '../../../shared/config/fields'
import type { PenetrationConfig } from '../../../shared/config/penetration'
import { QC_PROFILES } from '../../../shared/config/qc'
import type { Body, Garment, Part } from '../../../shared/model'
import type { GateReport, PenetrationMetrics } from '../../../shared/reports'
import { mergeMeshes } from '../../core/geometry/mesh'
import { asWornInPlaceOfSkin } from '../../core/geometry/replaced-skin'
import { sharedSliders } from '../../core/geometry/sliders'
import { basicClips, clipNamed, matchesPattern } from '../../core/names/clip-names'
import { didYouMean } from '../../core/names/nearest'
import type { Reporter } from '../../core/reporter'
import { startHelpers } from '../../core/threads/helpers'
import { round } from './frame-meter'
import { checkInner, type NamedLayer } from './layer-check'
import { listPoses, type PoseList, REST_ONLY, type SweepFrame, thinned } from './pose-list'
import { rememberedSweep } from './remembered-sweep'
import { type MeasuredFrame, measuredParts, type Sweep } from './sweep'
import { clipFigures, comparedFigures, comparedFrames, summarise } from './sweep-figures'
import { type FrameFailure, SweepJudge } from './verdict'

export interface PenetrationCheck
  extends Partial<Pick<Reporter, 'signal' | 'log' | 'progress' | 'write' | 'dependOn'>> {
  /** G3 looks at the rest pose alone. */
  gate: 'g3' | 'g5'
  garment: Garment
  body: Body
  limits: PenetrationConfig
  /** The garments that this one is worn over, which must not show through it, and its own name beside theirs. */
  inner?: NamedLayer[]
  name?: string
}

/** Measures a garment against the body and judges it. Failing frames are drawn when `write` is given. */
export async function checkPenetration(given: PenetrationCheck): Promise<GateReport<PenetrationMetrics>> {
  const worn = { ...given, ...asWornInPlaceOfSkin(given.body, given.garment) }
  const { gate, garment, body, limits: asked } = worn
  const cloth = mergeMeshes(measuredParts(garment, asked).map(({ mesh }) => mesh))
  if (asked.frames_per_clip === 'all' || asList(asked.clips).includes(ALL_CLIPS)) startHelpers()
  const poses = gate === 'g3' ? REST_ONLY : await listPoses(body, asked, worn.dependOn, cloth)
  const limits = { ...asked, clip_limits: limitsByPackName(asked, poses) }
  const check = { ...worn, limits }
  for (const [wanted, { clip, pack }] of Object.entries(poses.resolved_clips)) {
    if (asList(limits.clips).includes(wanted)) check.log?.('info', `${wanted} is ${clip} in ${pack}.`)
  }
  for (const doubt of poses.doubts) check.log?.('warn', doubt, 'clips')
  const hasShapes = gate === 'g5' && garment.parts.some(({ driver }) => driver)
  const plainFrames = hasShapes ? framesWithoutShapes(poses, limits) : { all: [], sample: new Set<string>() }
  const sweepOf = (parts: Part[], frames: SweepFrame[], before: number): Promise<Sweep> =>
    rememberedSweep(body, { parts }, frames, limits, (done) => {
      check.signal?.throwIfAborted()
      check.progress?.(before + done, poses.frames.length + plainFrames.all.length)
    })
  const measured = await sweepOf(garment.parts, poses.frames, 0)
  const plain = hasShapes
    ? await sweepOf(withoutShapes(garment.parts), plainFrames.all, poses.frames.length)
    : undefined
  const verdict = new SweepJudge(measured, limits, body.rig.names, gate)
  const failures = verdict.failures()
  if (plain) failures.push(...failuresWithoutShapes(check, plain, poses, failures))
  const artifacts = await drawPictures(check, [...measured.frames, ...(plain?.frames ?? [])], failures)
  const layers = await checkInner(
    {
      ...check,
      frames: poses.frames,
      stem: `${gate}_layers`,
      limitIn: (frame) => verdict.limitsIn(frame).max_poke_cm2,
    },
    measured.parts,
  )
  const hasSliders = sharedSliders(body, measured.parts).length > 0
  const sliders = hasSliders ? await (await import('./slider-check')).checkSliders(check, poses.frames) : undefined
  const more = [...layers.failures, ...(sliders?.failures ?? [])]
  return {
    gate,
    pass: failures.length + more.length === 0,
    checked_at_stage: gate === 'g3' ? 'fit' : 'skin',
    metrics: {
      ...summarise(measured, poses, body.rig.names),
      ...(gate === 'g5' && { per_clip: clipFigures(measured, plain, verdict, failures) }),
      limits: verdict.limits,
      ...(await beforeRepair(check, poses)),
      ...(plain && { without_correctives: sampledFigures(plain, plainFrames.sample, poses) }),
      ...(layers.figures.length > 0 && { layers: layers.figures }),
      ...(sliders && { sliders: sliders.figures }),
    },
    failures: [...failures.map(({ failure }) => failure), ...more],
    warnings: [
      ...poses.notes,
      ...(check.log ? [] : poses.doubts),
      ...(gate === 'g5' ? unusedLimits(limits, poses) : []),
      ...stretchWarnings(measured),
    ],
    artifacts: [...artifacts, ...more.flatMap(({ picture }) => picture ?? [])],
  }
}

const plainParts = new WeakMap<Part[], Part[]>()

/** The same list each time, so that its sweep is remembered too. */
function withoutShapes(parts: Part[]): Part[] {
  const plain = plainParts.get(parts) ?? parts.map((part) => ({ ...part, driver: undefined }))
  plainParts.set(parts, plain)
  return plain
}

/** Without shapes, a long sweep measures only one frame in this many, so that it does not take twice as long. */
const PLAIN_STRIDE = 5

/**
 * Chooses the frames to measure without shapes. `sample` has the labels of an even sample. `all` adds each clip's first
 * frame, and every frame of the clips that must hold without shapes.
 */
function framesWithoutShapes(
  { frames, library, resolved_clips }: PoseList,
  limits: PenetrationConfig,
): { all: SweepFrame[]; sample: Set<string> } {
  const stride = frames.length > UNJUDGED_FRAMES ? PLAIN_STRIDE : 1
  const sample = new Set(
    frames.filter(({ wanted }, index) => index % stride === 0 || wanted === undefined).map(({ label }) => label),
  )
  const basic = basicClips(library, limits.clip_aliases, resolved_clips)
  const isNeeded = ({ ref, wanted }: SweepFrame, index: number): boolean =>
    wanted !== frames[index - 1]?.wanted || (ref.source === 'clip' && basic.includes(ref.clip))
  return { sample, all: frames.filter((frame, index) => sample.has(frame.label) || isNeeded(frame, index)) }
}

function sampledFigures(plain: Sweep, sample: Set<string>, poses: PoseList): PenetrationMetrics['without_correctives'] {
  const frames = comparedFrames(plain.frames.filter(({ label }) => sample.has(label)))
  return {
    ...comparedFigures(plain),
    mean_poke_cm2: comparedFigures({ ...plain, frames }).mean_poke_cm2,
    ...(sample.size < poses.frames.length && { frames: frames.length }),
  }
}

/** A game without the add-on leaves the shapes at zero, and the garment must still hold in Idle, Walk and Dance there. */
function failuresWithoutShapes(
  { body, limits }: PenetrationCheck,
  plain: Sweep,
  { library, resolved_clips }: PoseList,
  known: FrameFailure[],
): FrameFailure[] {
  const basic = basicClips(library, limits.clip_aliases, resolved_clips)
  const failed = new Set(known.map(({ frame }) => frame.label))
  return new SweepJudge(plain, limits, body.rig.names, 'g5')
    .failures()
    .filter(({ frame: { ref, label } }) => ref.source === 'clip' && basic.includes(ref.clip) && !failed.has(label))
    .map(({ failure, ...rest }) => ({
      ...rest,
      failure: { ...failure, detail: `without its corrective shapes, ${failure.detail}`, without_correctives: true },
    }))
}

/**
 * Gives `clip_limits` the packs' own names for short names and aliases. A limit on "Walk" then holds whether Walk_Loop is
 * asked for by that name or through "all".
 */
function limitsByPackName(
  { clip_limits, clip_aliases }: PenetrationConfig,
  { library }: PoseList,
): PenetrationConfig['clip_limits'] {
  return Object.fromEntries(
    Object.entries(clip_limits).map(([key, own]) => {
      const clip = library.includes(key) ? key : (clipNamed(key, library, clip_aliases) ?? key)
      return [clip, Object.hasOwn(clip_limits, clip) ? clip_limits[clip] : own]
    }),
  )
}

function unusedLimits({ clip_limits }: PenetrationConfig, { library, resolved_clips }: PoseList): string[] {
  const names = [...library, ...Object.keys(resolved_clips), ...QC_PROFILES['expect.penetration.clips'].deep]
  return Object.keys(clip_limits)
    .filter((pattern) => !names.some((name) => matchesPattern(name, pattern)))
    .map((pattern) => `No clip matches "${pattern}" in clip_limits. ${didYouMean(pattern, library) ?? ''}`.trim())
}

/** Past this ratio a texture smears, and a skirt reads as a web between the legs. */
const VISIBLE_STRETCH = 4

function stretchWarnings({ frames }: Sweep): string[] {
  const [worst] = frames.filter(({ ref }) => ref.source === 'clip').sort((a, b) => b.stretch - a.stretch)
  if (!worst || worst.stretch <= VISIBLE_STRETCH) return []
  return [
    `Cloth stretches to ${round(worst.stretch, 1)} times its length in ${worst.label}. More flare or a slit would ease it.`,
  ]
}

/** Figures that no limit judges look at this many frames at most, so that they do not double a long sweep's time. */
const UNJUDGED_FRAMES = 240

async function beforeRepair(
  { garment, body, limits }: PenetrationCheck,
  poses: PoseList,
): Promise<Pick<PenetrationMetrics, 'before_repair'>> {
  if (!garment.unrepaired) return {}
  const all = comparedFrames(poses.frames)
  const frames = thinned(all, UNJUDGED_FRAMES)
  const measured = await rememberedSweep(body, { parts: garment.unrepaired }, frames, { ...limits, gape: {} })
  return {
    before_repair: { ...comparedFigures(measured), ...(frames.length < all.length && { frames: frames.length }) },
  }
}

async function drawPictures(
  check: PenetrationCheck,
  frames: MeasuredFrame[],
  failures: FrameFailure[],
): Promise<string[]> {
  if (!check.write || check.limits.max_render_frames === 0 || failures.length === 0) return []
  const { chooseFailures, picturesOf } = await import('./fault-pictures')
  const pictures: string[] = []
  const drawn = chooseFailures(failures, check.limits.max_render_frames)
  const pngs = await picturesOf(check.body, check.garment, drawn)
  for (const [index, chosen] of drawn.entries()) {
    const picture = `qc/${check.gate}_frame_${String(frames.indexOf(chosen.frame)).padStart(3, '0')}.png`
    await check.write(picture, pngs[index])
    for (const { frame, failure } of failures) if (frame === chosen.frame) failure.picture = picture
    pictures.push(picture)
  }
  return pictures.sort()
}
