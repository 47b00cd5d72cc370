import { quat, vec3 } from 'gl-matrix'
import type { Clip, Pose, Rig, SkinnedMesh } from '../../../shared/model'
import { frameTimes, samplePose } from '../../core/geometry/clip'
import { Deformer } from '../../core/geometry/deformer'
import { findLimbs } from '../../core/geometry/limbs'
import { matrixAt, skinMatrices } from '../../core/geometry/rig'
import { type LimbStance, type Stance, stancePose } from '../../core/geometry/stance'
import { stretchMeter } from '../../measure/penetration/cloth-figures'
import { both, EXTREMES } from '../../measure/penetration/extremes'
import type { WeightField } from '../skin/weight-field'

export interface TrainingPose {
  pose: Pose
  /** How much a contact in this pose counts. */
  importance: number
  /** The ratio to which an edge may stretch in this pose, or Infinity. */
  maxStretch: number
  /**
   * Whether a deep contact counts for little in this pose, as in a full stride or a crouch, which a long skirt cannot
   * wholly clear.
   */
  isStride: boolean
  /**
   * Whether this is a generated stride or crouch. Limbs pass far into the cloth in those, so `sideProbe` finds their
   * constraints.
   */
  isDeep?: boolean
}

/**
 * The frames to train on from the start, and to hold in reserve, for each clip. The clips are counted within
 * `CLIPS_COUNTED`, so that a garment with one clip gets as many frames as one with three.
 */
const FIRST_FRAMES = 4
const RESERVE_FRAMES = 14
const MOST_FRAMES_BETWEEN = 240
const CLIPS_COUNTED = { least: 3, most: 12 }
/** A pose is left out if it is nearer than this to one already chosen, in radians over the cloth's bones. */
const SAME_POSE = 0.08
/**
 * How much each kind of pose counts, where a clip's frame counts 1. Generic poses shape only what the clips leave open.
 */
const REST_IMPORTANCE = 4
const GENERIC_IMPORTANCE = 0.3
const STRIDE_IMPORTANCE = 0.15
/** An edge may stretch as far as it did in the worst frame before repair, but that limit is clamped to these ratios. */
const STRETCH = { least: 1.3, most: 2.1 }
/** A clip that parts the thighs by more radians than this is a run. Holding a skirt back in it would bare the legs. */
const RUN_SPREAD = 1.35

const stride = (front: LimbStance, back: LimbStance, bendForward: number): Stance[] => [
  { l: front, r: back, bendForward },
  { l: back, r: front, bendForward },
]

/** Running poses, which are added since most garments will be run in and few configs name a running clip. */
const STRIDES: Stance[] = [
  ...stride(
    { legForward: 70, knee: 25, armLift: -65, armSwing: -45, elbow: 80 },
    { legForward: -45, knee: 30, armLift: -70, armSwing: 45, elbow: 100 },
    25,
  ),
  ...stride(
    { legForward: 80, knee: 80, armLift: -50, armSwing: -30, elbow: 90 },
    { legForward: -10, knee: 60, armLift: -55, armSwing: 30, elbow: 90 },
    25,
  ),
  ...stride(
    { legForward: 45, knee: 120, armLift: -70, elbow: 90 },
    { legForward: 35, knee: 45, armLift: -70, elbow: 90 },
    25,
  ),
]

/** Kneeling, a leap, a squat and sitting. Without these, cloth that is mended for a stride gives way where knees part. */
const CROUCHES: Stance[] = [
  ...stride({ legForward: 95, legSide: 40, knee: 130 }, { legForward: -15, legSide: 20, knee: 35 }, 15),
  ...stride({ legForward: 100, legSide: 25, knee: 115 }, { legForward: 20, legSide: 10, knee: 100 }, 30),
  { ...both({ legForward: 95, legSide: 30, knee: 120, armLift: -40, armForward: 40, elbow: 60 }), bendForward: 35 },
  both({ legForward: 85, legSide: 8, knee: 90, armLift: -65, elbow: 60 }),
]

/** The poses, and the numbers of those in each role. */
export interface Training {
  poses: TrainingPose[]
  /** The rest pose and the clips' most different frames. Without clips, the synthetic extremes stand in for those. */
  first: number[]
  /** Poses that make the repair hold in other clips too. The gate looks at the extremes, and not at the strides and crouches. */
  extremes: number[]
  strides: number[]
  /** The clips' next most different frames, to be trained on if they turn out to poke. */
  reserve: number[]
  /** The clips' remaining frames, which are checked and not trained on at first. */
  between: number[]
}

export function chooseTraining(rig: Rig, clips: Clip[], cloth: SkinnedMesh, field: WeightField): Training {
  const involvement = boneInvolvement(rig, field)
  const fromStances = (stances: Stance[]): Pose[] => {
    const poses = stances.flatMap((stance) => stancePose(rig, stance) ?? [])
    return farthestPoses(poses, rig.rest, poses.length, involvement)
  }
  const extremes = fromStances(Object.values(EXTREMES))
  const motions =
    clips.length > 0
      ? clips.map((clip) => frameTimes(clip, 'all').map((seconds) => samplePose(rig, clip, seconds)))
      : extremes.map((pose) => [pose])
  const counted = Math.min(CLIPS_COUNTED.most, Math.max(CLIPS_COUNTED.least, clips.length))
  const frames = motions.flat()
  const reserve = farthestPoses(frames, rig.rest, counted * (FIRST_FRAMES + RESERVE_FRAMES), involvement)
  const others = frames.filter((pose) => !reserve.includes(pose))
  const between = others.filter((_, index) => index % Math.ceil(others.length / MOST_FRAMES_BETWEEN) === 0)
  const first = reserve.splice(0, counted * FIRST_FRAMES)
  const limits = stretchLimits(rig, cloth, motions, first)
  const named = (pose: Pose): TrainingPose => {
    const maxStretch = limits.get(pose) ?? Infinity
    return { pose, importance: 1, maxStretch, isStride: maxStretch === Infinity }
  }
  const free =
    (importance: number, isStride = false) =>
    (pose: Pose): TrainingPose => ({ pose, importance, maxStretch: Infinity, isStride })
  const poses: TrainingPose[] = []
  const add = (...more: TrainingPose[]): number[] => more.map((pose) => poses.push(pose) - 1)
  return {
    poses,
    first: add(free(REST_IMPORTANCE)(rig.rest), ...first.map(named)),
    extremes: add(...(clips.length > 0 ? extremes.map(free(GENERIC_IMPORTANCE)) : [])),
    strides: add(
      ...fromStances([...STRIDES, ...CROUCHES]).map((pose) => ({
        ...free(STRIDE_IMPORTANCE, true)(pose),
        isDeep: true,
      })),
    ),
    reserve: add(...reserve.map(named)),
    between: add(...between.map(named)),
  }
}

/**
 * Finds how far an edge may stretch in each frame of each motion, from its stretch before repair in the `sampled`
 * frames.
 */
function stretchLimits(rig: Rig, cloth: SkinnedMesh, motions: Pose[][], sampled: Pose[]): Map<Pose, number> {
  const stretchOf = stretchMeter(cloth)
  const stretchIn = (pose: Pose): number => stretchOf(new Deformer(rig, pose).mesh(cloth))
  const samples = motions.map((frames) => frames.filter((pose) => sampled.includes(pose)))
  const peaks = samples.map((poses) => Math.max(0, ...poses.map(stretchIn)))
  const shared = Math.min(STRETCH.most, Math.max(STRETCH.least, ...peaks))
  const limits = peaks.map((peak, motion) => {
    const isRun = samples[motion].some((pose) => thighSpread(rig, pose) > RUN_SPREAD)
    return isRun && peak > STRETCH.most ? Infinity : Math.max(shared, peak)
  })
  return new Map(motions.flatMap((frames, motion) => frames.map((pose) => [pose, limits[motion]])))
}

/** How far a pose turns the thighs apart, in radians. */
function thighSpread(rig: Rig, pose: Pose): number {
  const { l, r } = findLimbs(rig)
  if (l.thigh === undefined || r.thigh === undefined) return 0
  const matrices = skinMatrices(rig, pose)
  const [left, right] = [l.thigh, r.thigh].map((node) => matrixAt(matrices, node).subarray(8, 11))
  return vec3.angle(left, right)
}

/** How much turning each bone deforms the cloth: most when it carries half of it, and not at all for none or all. */
function boneInvolvement(rig: Rig, { bones, values, count }: WeightField): Float64Array {
  const carried = new Float64Array(rig.names.length)
  for (let i = 0; i < values.length; i++) carried[bones[i % bones.length]] += values[i] / count
  for (let node = carried.length - 1; node >= 0; node--)
    if (rig.parents[node] >= 0) carried[rig.parents[node]] += carried[node]
  // The power is low, since a knee under the last inches of a hem matters nearly as much as a hip.
  return carried.map((share) => (share * (1 - share) > 1e-3 ? (share * (1 - share)) ** 0.15 : 0))
}

/** Up to `count` poses, each the farthest from the rest pose and from those before it. */
function farthestPoses(poses: Pose[], rest: Pose, count: number, involvement: Float64Array): Pose[] {
  const moving = [...involvement.keys()].filter((node) => involvement[node] > 0)
  const rotations = (pose: Pose): Float32Array[] =>
    moving.map((node) => pose.rotations.subarray(node * 4, node * 4 + 4))
  const candidates = poses.map(rotations)
  const gaps = poses.map(() => Infinity)
  const approach = (pose: Pose): void => {
    const own = rotations(pose)
    candidates.forEach((other, index) => {
      let squared = 0
      for (let i = 0; i < moving.length; i++)
        squared += involvement[moving[i]] * 4 * (1 - quat.dot(own[i], other[i]) ** 2)
      gaps[index] = Math.min(gaps[index], squared)
    })
  }
  approach(rest)
  const chosen: Pose[] = []
  while (chosen.length < count) {
    const farthest = gaps.reduce((best, gap, index) => (gap > gaps[best] ? index : best), 0)
    if (!(gaps[farthest] > SAME_POSE ** 2)) break
    chosen.push(poses[farthest])
    approach(poses[farthest])
  }
  return chosen
}
