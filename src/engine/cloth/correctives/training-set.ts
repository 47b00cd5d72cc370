/** The poses that shapes are fitted to. */
import type { DriverInput } from '../../../shared/driver'
import type { Clip, Pose, Rig } from '../../../shared/model'
import { frameTimes, samplePose } from '../../core/geometry/clip'
import { findLimbs, SIDES, subtreeMask } from '../../core/geometry/limbs'
import { worldMatrices } from '../../core/geometry/rig'
import { stancePose } from '../../core/geometry/stance'
import { clipNamed } from '../../core/names/clip-names'
import type { Random } from '../../core/random'
import { EXTREMES } from '../../measure/penetration/extremes'
import { farthestFirst, posePoint } from './pose-space'
import { blendPoses, poseMirror, randomPose } from './pose-variants'

export interface Sample {
  /** An index into the set's `poses`. */
  pose: number
  /** The pose's `worldMatrices`. */
  world: Float64Array
  /** Whether a clip has this very pose. */
  isFrame: boolean
  /** Whether that clip is one that a player sees most of the time. */
  isEveryday?: boolean
  /** The clips' frames that are most like this one and are not samples in the set themselves. */
  alike: Sample[]
}

/** Each list has its most different poses first, so any start of it covers the whole. */
export interface TrainingSet {
  poses: Pose[]
  /** The rest pose, then frames of the clips. */
  frames: Sample[]
  /** Mirrored frames, blends of frames, and poses that any humanoid takes. */
  variants: Sample[]
  /** Every frame of the clips, in the order of play. */
  played: Sample[]
}

const EVERYDAY = ['Idle', 'Walk', 'Jog', 'Run', 'Dance']
const MOST_FRAMES = 420
const MOST_VARIANTS = 320
/** Poses nearer than this to each other, in radians over the driver's inputs, are alike. */
const ALIKE = 0.1
/** Variants are chosen from this many mirrored frames, blends and random poses. */
const FRAMES_VARIED = 120
const BLENDS = 160

const RANDOM_POSES = 260

export function trainingSet(
  rig: Rig,
  clips: Clip[],
  inputs: DriverInput[],
  random: Random,
  aliases?: Record<string, string>,
): TrainingSet {
  const poses: Pose[] = []
  const distinct = (more: Pose[], isFrame: boolean, most: number): Sample[] => {
    const samples = [rig.rest, ...more].map(
      (pose): Sample => ({ pose: poses.push(pose) - 1, world: worldMatrices(rig, pose), isFrame, alike: [] }),
    )
    const { chosen, nearest } = farthestFirst(
      samples.map(({ world }) => posePoint(inputs, rig, world)),
      most,
      ALIKE,
    )
    for (const [index, other] of nearest.entries())
      if (isFrame && other !== index) samples[other].alike.push(samples[index])
    return chosen.map((index) => samples[index])
  }
  const names = clips.map(({ name }) => name)
  const everyday = EVERYDAY.map((name) => clipNamed(name, names, aliases))
  const frames = distinct(
    clips.flatMap((clip) => {
      const times = frameTimes(clip, 'all')
      // A game that draws 60 frames a second also shows the poses between a clip's own.
      const shown = everyday.includes(clip.name)
        ? times.flatMap((time, i) => (i ? [(times[i - 1] + time) / 2, time] : time))
        : times
      return shown.map((seconds) => samplePose(rig, clip, seconds))
    }),
    true,
    MOST_FRAMES,
  )
  const played = frames.flatMap((frame) => [frame, ...frame.alike]).sort((a, b) => a.pose - b.pose)
  for (const sample of played.slice(1)) sample.isEveryday = everyday.includes(poses[sample.pose].moment?.clip.name)

  const mirror = poseMirror(rig)
  const varied = frames.slice(0, FRAMES_VARIED).map(({ pose }) => poses[pose])
  const stances = Object.values(EXTREMES).flatMap((stance) => stancePose(rig, stance) ?? [])
  const made = [
    ...stances,
    ...varied.map(mirror),
    ...Array.from({ length: RANDOM_POSES }, () => randomPose(rig, random)),
  ]
  const pick = (): Pose => (random.next() < 0.4 ? varied[random.below(varied.length)] : made[random.below(made.length)])
  const limbs = findLimbs(rig)
  const masks = SIDES.flatMap((side) => [limbs[side].thigh, limbs[side].upperArm]).map((node) =>
    subtreeMask(rig, [node]),
  )
  const limbOf = rig.names.map((_, node) => masks.findIndex((mask) => mask[node]) + 1)
  const blends = Array.from({ length: BLENDS }, (_, index) => {
    // Every other blend is half way. In the rest the trunk and each limb go their own share of the way.
    const shares = Array.from({ length: masks.length + 1 }, () => (index % 2 === 0 ? 0.5 : random.next()))
    return blendPoses(pick(), pick(), (node) => shares[limbOf[node]])
  })
  return { poses, frames, played, variants: distinct([...made, ...blends], false, MOST_VARIANTS + 1).slice(1) }
}
