import type { PenetrationConfig } from '../../../shared/config/penetration'
import type { Body, Garment } from '../../../shared/model'
import type { FrameMetrics, GateReport, PenetrationMetrics } from '../../../shared/reports'
import type { Reporter } from '../../core/reporter'
import { contactFigures, round } from './frame-meter'
import { listPoses, type PoseList, REST_ONLY } from './pose-list'
import { rememberedSweep } from './remembered-sweep'
import type { MeasuredFrame, Sweep } from './sweep'
import { type FrameFailure, Verdict } from './verdict'

export interface PenetrationCheck
  extends Partial<Pick<Reporter, 'signal' | 'log' | 'progress' | 'write' | 'dependOn'>> {
  /** G3 looks at the rest pose alone. */
  gate: 'g3' | 'g5'
  garment: Garment
  body: Body
  limits: PenetrationConfig
}

/** Measures a garment against the body and judges it. Failing frames are drawn when `write` is given. */
export async function checkPenetration(check: PenetrationCheck): Promise<GateReport<PenetrationMetrics>> {
  const { gate, garment, body, limits } = check
  const poses = gate === 'g3' ? REST_ONLY : await listPoses(body, limits, check.dependOn)
  for (const [wanted, { clip, pack }] of Object.entries(poses.resolved_clips)) {
    check.log?.('info', `${wanted} is ${clip} in ${pack}.`)
  }
  const measured = await rememberedSweep(body, garment, poses.frames, limits, (done, total) => {
    check.signal?.throwIfAborted()
    check.progress?.(done, total)
  })
  const verdict = new Verdict(measured, limits, body.rig.names, gate)
  const failures = verdict.failures()
  const artifacts = await drawPictures(check, measured, failures)
  return {
    gate,
    pass: failures.length === 0,
    checked_at_stage: gate === 'g3' ? 'fit' : 'skin',
    metrics: {
      ...summarise(measured, poses, body.rig.names),
      limits: verdict.limits,
      ...(await beforeRepair(check, poses)),
    },
    failures: failures.map(({ failure }) => failure),
    warnings: [
      ...poses.notes,
      ...stretchWarnings(measured),
      ...(gate === 'g5' ? await layerWarnings(check, measured) : []),
    ],
    artifacts,
  }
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

/** The contract sets no limit on cloth through cloth, so within one garment it is said and not judged. */
async function layerWarnings({ body, limits }: PenetrationCheck, { parts, frames }: Sweep): Promise<string[]> {
  const layers = [...new Set(parts.map((part) => part.layer))].sort((a, b) => a - b)
  if (layers.length < 2) return []
  const { LayerMeter } = await import('./layer-meter')
  const garments = layers.map((layer) => ({ parts: parts.filter((part) => part.layer === layer), materials: [] }))
  const names = garments.map((garment) => garment.parts.map((part) => part.name).join(' and '))
  const meter = new LayerMeter(body, garments, limits.depth_mm)
  const crossings = frames.flatMap(({ label, pose }) => meter.measure(pose).map((crossing) => ({ ...crossing, label })))
  return crossings
    .sort((a, b) => b.area - a.area)
    .filter(
      ({ inner, outer }, rank) =>
        rank === crossings.findIndex((other) => other.inner === inner && other.outer === outer),
    )
    .filter(({ area }) => area * 1e4 > (limits.max_poke_cm2 ?? 1))
    .map(
      ({ inner, outer, area, label }) =>
        `${names[inner]} shows through ${names[outer]}: ${round(area * 1e4, 1)} cm² in ${label}.`,
    )
}

async function beforeRepair(
  { garment, body, limits }: PenetrationCheck,
  poses: PoseList,
): Promise<Pick<PenetrationMetrics, 'before_repair'>> {
  if (!garment.unrepaired) return {}
  const clipFrames = poses.frames.filter(({ ref }) => ref.source === 'clip')
  const frames = clipFrames.length > 0 ? clipFrames : poses.frames
  const measured = await rememberedSweep(body, { parts: garment.unrepaired }, frames, { ...limits, gape: {} })
  const { mean_poke_cm2, worst_poke_cm2, stretch_p99, stand_off_mm } = summarise(measured, poses, body.rig.names)
  return { before_repair: { mean_poke_cm2, worst_poke_cm2, stretch_p99, stand_off_mm } }
}

async function drawPictures(check: PenetrationCheck, measured: Sweep, failures: FrameFailure[]): Promise<string[]> {
  if (!check.write || check.limits.max_render_frames === 0 || failures.length === 0) return []
  const { chooseFailures, picturesOf } = await import('./fault-pictures')
  const pictures: string[] = []
  const drawn = chooseFailures(failures, check.limits.max_render_frames)
  const pngs = await picturesOf(check.body, check.garment, drawn)
  for (const [index, chosen] of drawn.entries()) {
    const picture = `qc/${check.gate}_frame_${String(measured.frames.indexOf(chosen.frame)).padStart(3, '0')}.png`
    await check.write(picture, pngs[index])
    for (const { frame, failure } of failures) if (frame === chosen.frame) failure.picture = picture
    pictures.push(picture)
  }
  return pictures.sort()
}

function summarise(measured: Sweep, poses: PoseList, boneNames: string[]): Omit<PenetrationMetrics, 'limits'> {
  const perFrame = measured.frames.map((frame) => frameMetrics(frame, measured, boneNames))
  const from = (source: FrameMetrics['source']): FrameMetrics[] => perFrame.filter((frame) => frame.source === source)
  const compared = from('clip').length > 0 ? from('clip') : perFrame
  const worst = (figure: (frame: FrameMetrics) => number): number =>
    compared.reduce((most, frame) => Math.max(most, figure(frame)), 0)
  const worstFirst = compared.toSorted((a, b) => b.poke_cm2 - a.poke_cm2 || b.verts - a.verts)
  return {
    parts: measured.parts.map((part) => part.name),
    worst_verts: worst((frame) => frame.verts),
    worst_visible_verts: worst((frame) => frame.visible_verts),
    mean_poke_cm2: round(compared.reduce((sum, frame) => sum + frame.poke_cm2, 0) / compared.length, 3),
    worst_poke_cm2: worst((frame) => frame.poke_cm2),
    max_depth_mm: worst((frame) => frame.max_depth_mm),
    bones: worstFirst[0].bones,
    stretch_p99: worst((frame) => frame.stretch_p99),
    stand_off_mm: round(measured.standOff * 1000, 1),
    resolved_clips: poses.resolved_clips,
    missing_clips: poses.missing_clips,
    clips: from('clip').map(({ frame }) => frame),
    synthetic: from('synthetic').map(({ frame }) => frame),
    synthetic_frames: from('synthetic').length,
    per_frame: perFrame,
  }
}

function frameMetrics(frame: MeasuredFrame, { parts }: Sweep, boneNames: string[]): FrameMetrics {
  const exposed = Object.entries(frame.exposures).map(([name, { vertices }]) => [name, vertices.length])
  return {
    frame: frame.label,
    ...frame.ref,
    ...contactFigures(frame.total, boneNames),
    stretch_p99: round(frame.stretch, 3),
    parts: Object.fromEntries(parts.map(({ name }, index) => [name, contactFigures(frame.parts[index], boneNames)])),
    ...(exposed.length > 0 && { gape: Object.fromEntries(exposed) }),
  }
}
