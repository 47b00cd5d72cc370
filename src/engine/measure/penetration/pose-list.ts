import { basename } from 'node:path'
import { asList } from '../../../shared/config/fields'
import type { PenetrationConfig } from '../../../shared/config/penetration'
import { InputError } from '../../../shared/errors'
import type { Body, Pose } from '../../../shared/model'
import type { PenetrationMetrics, PoseRef } from '../../../shared/reports'
import { FRAMES_PER_SECOND, frameTimes, samplePose } from '../../core/geometry/clip'
import { stancePose } from '../../core/geometry/stance'
import { EXTREMES } from './extremes'
import { type FoundClips, findClips } from './find-clips'

export interface SweepFrame {
  label: string
  ref: PoseRef
  /** Absent at rest. */
  pose?: Pose
}

export interface PoseList extends Pick<PenetrationMetrics, 'resolved_clips' | 'missing_clips'> {
  frames: SweepFrame[]
  notes: string[]
}

export const REST_ONLY: PoseList = {
  frames: [{ label: 'rest', ref: { source: 'rest' } }],
  resolved_clips: {},
  missing_clips: [],
  notes: [],
}

/** The rest pose, then the poses that `pose_source` asks for. With none to be had it throws: it never passes unposed. */
export async function listPoses(
  body: Body,
  limits: PenetrationConfig,
  dependOn?: (path: string) => void,
): Promise<PoseList> {
  const source = limits.pose_source
  const wanted = source === 'synthetic' ? [] : limits.clips
  const packs = source === 'synthetic' ? [] : asList(limits.anim_pack)
  const { found, missing, notes } = await findClips(body, wanted, packs, { aliases: limits.clip_aliases, dependOn })
  const frames = found.flatMap((clip) => clipFrames(body, clip, limits.frames_per_clip))
  if (source === 'synthetic' || source === 'both' || (source === 'auto' && frames.length === 0)) {
    if (source !== 'synthetic' && frames.length === 0)
      notes.push('No clip was found, which leaves the synthetic poses alone.')
    frames.push(...extremeFrames(body, notes))
  }
  if (frames.length === 0) {
    throw new InputError({
      place: 'expect.penetration',
      message: `There is no pose to check. ${notes.join(' ')}`,
      fix: 'Set anim_pack to a GLB of clips for this skeleton, and clips to names that it has.',
    })
  }
  const resolved = found.map(({ wanted, clip, pack }) => [wanted, { clip: clip.name, pack: basename(pack) }])
  return {
    frames: [...REST_ONLY.frames, ...frames],
    resolved_clips: Object.fromEntries(resolved),
    missing_clips: missing,
    notes,
  }
}

/** The pose that a report's frame stands for. */
export async function loadPose(body: Body, ref: PoseRef, packs: string[]): Promise<Pose> {
  if (ref.source === 'rest') return body.rig.rest
  if (ref.source === 'synthetic') {
    const pose = Object.hasOwn(EXTREMES, ref.name) && stancePose(body.rig, EXTREMES[ref.name])
    if (!pose) throw new InputError({ message: `This body cannot take the pose ${ref.name}.` })
    return pose
  }
  const [match] = (await findClips(body, [ref.clip], packs)).found
  if (!match) throw new InputError({ message: `No clip pack has ${ref.clip}.`, fix: 'Check anim_pack.' })
  return samplePose(body.rig, match.clip, ref.seconds)
}

function clipFrames(body: Body, { wanted, clip }: FoundClips['found'][number], count: number | 'all'): SweepFrame[] {
  const times = frameTimes(clip, count)
  const wholeFramesDiffer = new Set(times.map((time) => Math.round(time * FRAMES_PER_SECOND))).size === times.length
  return times.map((seconds) => ({
    label: `${wanted}[${clip.name}]@${Number((seconds * FRAMES_PER_SECOND).toFixed(wholeFramesDiffer ? 0 : 3))}`,
    ref: { source: 'clip', clip: clip.name, seconds },
    pose: samplePose(body.rig, clip, seconds),
  }))
}

function extremeFrames(body: Body, notes: string[]): SweepFrame[] {
  const poses = Object.entries(EXTREMES).map(([name, stance]) => ({ name, pose: stancePose(body.rig, stance) }))
  const impossible = poses.filter(({ pose }) => !pose).map(({ name }) => name)
  if (impossible.length > 0) notes.push(`The body has no bones that we recognise for ${impossible.join(', ')}.`)
  return poses
    .filter(({ pose }) => pose)
    .map(({ name, pose }) => ({ label: `Synthetic:${name}`, ref: { source: 'synthetic', name }, pose }))
}
