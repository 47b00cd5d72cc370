/** A sweep's measurements as the figures of a report. */
import type { ClipFigures, ComparedFigures, FrameMetrics, PenetrationMetrics } from '../../../shared/reports'
import { contactFigures, round } from './frame-meter'
import type { PoseList, SweepFrame } from './pose-list'
import type { MeasuredFrame, Sweep } from './sweep'
import type { FrameFailure, SweepJudge } from './verdict'

/** Means and worsts are over the clips' frames, or over all frames when there are none. */
export function comparedFrames<Frame extends SweepFrame>(frames: Frame[]): Frame[] {
  const inClips = frames.filter(({ ref }) => ref.source === 'clip')
  return inClips.length > 0 ? inClips : frames
}

function pokeFigures(frames: MeasuredFrame[]): Pick<ComparedFigures, 'mean_poke_cm2' | 'worst_poke_cm2'> {
  const areas = frames.map(({ total }) => total.pokeArea * 1e4)
  return {
    mean_poke_cm2: round(areas.reduce((sum, area) => sum + area) / areas.length, 3),
    worst_poke_cm2: round(
      areas.reduce((most, area) => Math.max(most, area)),
      3,
    ),
  }
}

export function comparedFigures({ frames, standOff }: Sweep): ComparedFigures {
  const compared = comparedFrames(frames)
  return {
    ...pokeFigures(compared),
    stretch_p99: round(
      compared.reduce((most, { stretch }) => Math.max(most, stretch), 0),
      3,
    ),
    stand_off_mm: round(standOff * 1000, 1),
  }
}

export function summarise(measured: Sweep, poses: PoseList, boneNames: string[]): Omit<PenetrationMetrics, 'limits'> {
  const perFrame = measured.frames.map((frame) => frameMetrics(frame, measured, boneNames))
  const from = (source: FrameMetrics['source']): FrameMetrics[] => perFrame.filter((frame) => frame.source === source)
  const compared = from('clip').length > 0 ? from('clip') : perFrame
  const worst = (figure: (frame: FrameMetrics) => number): number =>
    compared.reduce((most, frame) => Math.max(most, figure(frame)), 0)
  const worstFirst = compared.toSorted((a, b) => b.poke_cm2 - a.poke_cm2 || b.verts - a.verts)
  const checks = Object.values(poses.resolved_clips).filter(({ still_bones }) => !still_bones)
  return {
    parts: measured.parts.map((part) => part.name),
    worst_verts: worst((frame) => frame.verts),
    worst_visible_verts: worst((frame) => frame.visible_verts),
    ...comparedFigures(measured),
    max_depth_mm: worst((frame) => frame.max_depth_mm),
    bones: worstFirst[0].bones,
    resolved_clips: poses.resolved_clips,
    missing_clips: poses.missing_clips,
    checked_clips: new Set(checks.map(({ clip }) => clip)).size,
    library_clips: poses.library.length,
    clips: from('clip').map(({ frame }) => frame),
    synthetic: from('synthetic').map(({ frame }) => frame),
    synthetic_frames: from('synthetic').length,
    per_frame: perFrame,
  }
}

/** A row a clip: those that fail first, then by their worst poke. `plain` is the sweep without corrective shapes. */
export function clipFigures(
  measured: Sweep,
  plain: Sweep | undefined,
  verdict: SweepJudge,
  failures: FrameFailure[],
): ClipFigures[] {
  const failed = new Set(failures.map(({ frame }) => frame.label))
  const rows = [...new Set(measured.frames.map(({ wanted }) => wanted))].flatMap((name): ClipFigures[] => {
    const framesOf = (sweep: Sweep): MeasuredFrame[] => sweep.frames.filter(({ wanted }) => wanted === name)
    const frames = framesOf(measured)
    const worst = frames.reduce((most, frame) => (frame.total.pokeArea > most.total.pokeArea ? frame : most))
    if (name === undefined || worst.ref.source !== 'clip') return []
    const { max_verts, max_poke_cm2 } = verdict.limitsIn(worst)
    return [
      {
        name,
        clip: worst.ref.clip,
        frames: frames.length,
        failed_frames: frames.filter(({ label }) => failed.has(label)).length,
        ...pokeFigures(frames),
        worst_frame: worst.label,
        max_verts,
        max_poke_cm2,
        ...(plain && { without_correctives: pokeFigures(framesOf(plain)) }),
      },
    ]
  })
  return rows.sort(
    (a, b) => Math.sign(b.failed_frames) - Math.sign(a.failed_frames) || b.worst_poke_cm2 - a.worst_poke_cm2,
  )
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
