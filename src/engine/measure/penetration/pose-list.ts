import { basename } from 'node:path'
import { guessedClipNote } from '../../../shared/clip-coverage'
import { asList } from '../../../shared/config/fields'
import type { PenetrationConfig } from '../../../shared/config/penetration'
import { InputError } from '../../../shared/errors'
import type { Body, Mesh, Pose } from '../../../shared/model'
import type { PenetrationMetrics, PoseRef, ResolvedClip } from '../../../shared/reports'
import { FRAMES_PER_SECOND, frameTimes, samplePose } from '../../core/geometry/clip'
import { stancePose } from '../../core/geometry/stance'
import { someNames } from '../../io/gltf/bone-names'
import { bonesUnder, stillBones } from './clip-motion'
import { EXTREMES } from './extremes'
import { type FoundClip, findClips } from './find-clips'

export interface SweepFrame {
  label: string
  ref: PoseRef
  /** For a clip's frame, the name that the clip was asked for by. */
  wanted?: string
  /** Absent at rest. */
  pose?: Pose
}

export interface PoseList extends Pick<PenetrationMetrics, 'resolved_clips' | 'missing_clips'> {
  frames: SweepFrame[]
  /** The packs' clips, with any others that were asked for by name. */
  library: string[]
  notes: string[]
  /** Notes about named clips that are no check. A sign-off needs a waiver for them. */
  doubts: string[]
}

export const REST_ONLY: PoseList = {
  frames: [{ label: 'rest', ref: { source: 'rest' } }],
  resolved_clips: {},
  missing_clips: [],
  library: [],
  notes: [],
  doubts: [],
}

/**
 * The rest pose, then the poses that `pose_source` asks for. With none to be had it throws: it never passes unposed.
 * Given the `cloth` at rest, it also finds the clips that leave the bones under it still.
 */
export async function listPoses(
  body: Body,
  limits: PenetrationConfig,
  dependOn?: (path: string) => void,
  cloth?: Mesh,
): Promise<PoseList> {
  const source = limits.pose_source
  const wanted = source === 'synthetic' ? [] : limits.clips
  const packs = source === 'synthetic' ? [] : asList(limits.anim_pack)
  const options = { aliases: limits.clip_aliases, skip: limits.skip_clips, dependOn }
  const { found, missing, library, notes } = await findClips(body, wanted, packs, options)
  const clips = found.map(({ clip }) => clip)
  const still = cloth && clips.length > 0 ? stillBones(body.rig, clips, bonesUnder(body, cloth)) : clips.map(() => [])
  const hasCheck = still.some((bones) => bones.length === 0)
  const doubts = stillNotes(
    found.flatMap((one, i) => (still[i].length > 0 && (one.isNamed || !hasCheck) ? [{ ...one, bones: still[i] }] : [])),
  )
  notes.push(...found.filter(({ isGuess }) => isGuess).map(({ wanted, clip }) => guessedClipNote(wanted, clip.name)))
  const frames = found.flatMap((clip) => clipFrames(body, clip, limits.frames_per_clip))
  const wantsExtremes = source === 'synthetic' || source === 'both' || (source === 'auto' && !hasCheck)
  if (wantsExtremes && source !== 'synthetic' && found.length === 0)
    notes.push('No clip was found, which leaves the synthetic poses alone.')
  const extremes = wantsExtremes ? extremeFrames(body, notes) : []
  if (!hasCheck && extremes.length === 0) {
    throw new InputError({
      place: 'expect.penetration',
      message: `There is no pose to check. ${[...doubts, ...notes].join(' ')}`,
      fix: 'Set anim_pack to a GLB of clips for this skeleton, and clips to names that it has.',
    })
  }
  const resolved = found.map(({ wanted, clip, pack, isGuess }, i): [string, ResolvedClip] => [
    wanted,
    {
      clip: clip.name,
      pack: basename(pack),
      ...(isGuess && { guessed: true }),
      ...(still[i].length > 0 && { still_bones: still[i] }),
    },
  ])
  return {
    frames: [...REST_ONLY.frames, ...frames, ...extremes],
    resolved_clips: Object.fromEntries(resolved),
    missing_clips: missing,
    library: [...new Set([...library, ...clips.map(({ name }) => name)])],
    notes,
    doubts,
  }
}

/** About `most` of the frames, evenly spread. The first is always among them. */
export function thinned<Frame>(frames: Frame[], most: number): Frame[] {
  const stride = Math.ceil(frames.length / most)
  return frames.filter((_, index) => index % stride === 0)
}

/** One sentence for the clips that leave the same bones still. */
function stillNotes(clips: (FoundClip & { bones: string[] })[]): string[] {
  return [...new Set(clips.map(({ bones }) => bones.join(', ')))].map((bones) => {
    const names = clips.filter((one) => one.bones.join(', ') === bones).map(({ wanted }) => wanted)
    const [leave, are] = names.length === 1 ? ['leaves', 'it is'] : ['leave', 'they are']
    return `${someNames(names)} ${leave} the bones under the garment still (${bones}), so ${are} no check.`
  })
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

function clipFrames(body: Body, { wanted, clip }: FoundClip, count: number | 'all'): SweepFrame[] {
  const times = frameTimes(clip, count)
  const wholeFramesDiffer = new Set(times.map((time) => Math.round(time * FRAMES_PER_SECOND))).size === times.length
  return times.map((seconds) => ({
    label: `${wanted}[${clip.name}]@${Number((seconds * FRAMES_PER_SECOND).toFixed(wholeFramesDiffer ? 0 : 3))}`,
    wanted,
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
