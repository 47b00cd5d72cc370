import { quat } from 'gl-matrix'
import type { Clip, Pose, Rig } from '../../shared/model'
import { frameTimes, samplePose } from '../geometry/clip'
import { type LimbStance, type Stance, stancePose } from '../geometry/stance'
import type { WeightField } from '../skinning/weight-field'
import { EXTREMES } from '../sweep/extremes'

export interface TrainingPose {
  pose: Pose
  /** How much a contact in this pose counts. */
  importance: number
  /** Whether stretch counts in it. In a full stride any skirt stretches far, and resisting that bares the legs. */
  limitsStretch: boolean
}

/** For each clip: the frames trained on from the start, and those held in reserve. Few clips get as many as three. */
const FIRST_FRAMES = 4
const RESERVE_FRAMES = 14
const CLIPS_COUNTED = { least: 3, most: 12 }
/** Poses nearer than this to one already chosen, in radians over the cloth's bones, would add nothing. */
const SAME_POSE = 0.08
/** The named clips come first; generic poses shape only what those leave open. */
const REST_IMPORTANCE = 4
const GENERIC_IMPORTANCE = 0.3
const STRIDE_IMPORTANCE = 0.25

const stride = (front: LimbStance, back: LimbStance, bendForward: number): Stance[] => [
  { l: front, r: back, bendForward },
  { l: back, r: front, bendForward },
]

/** Running, which few garments are repaired for and most will meet. */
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

export interface Training {
  /** The rest pose, the clips' most different frames, and generic poses so that the repair holds in other clips too. */
  poses: TrainingPose[]
  /** The clips' next most different frames, to be trained on if they turn out to poke. */
  reserve: TrainingPose[]
}

export function chooseTraining(rig: Rig, clips: Clip[], field: WeightField): Training {
  const involvement = boneInvolvement(rig, field)
  const pick = (poses: Pose[], count: number, importance: number): TrainingPose[] =>
    farthestPoses(poses, rig.rest, count, involvement).map((pose) => ({
      pose,
      importance,
      limitsStretch: importance === 1,
    }))
  const generic = (stances: Stance[], importance: number): TrainingPose[] =>
    pick(
      stances.flatMap((stance) => stancePose(rig, stance) ?? []),
      stances.length,
      importance,
    )
  const frames = clips.flatMap((clip) => frameTimes(clip, 'all').map((seconds) => samplePose(rig, clip, seconds)))
  const counted = Math.min(CLIPS_COUNTED.most, Math.max(CLIPS_COUNTED.least, clips.length))
  const reserve = pick(frames, counted * (FIRST_FRAMES + RESERVE_FRAMES), 1)
  const poses = [
    { pose: rig.rest, importance: REST_IMPORTANCE, limitsStretch: false },
    ...reserve.splice(0, counted * FIRST_FRAMES),
    ...generic(Object.values(EXTREMES), clips.length > 0 ? GENERIC_IMPORTANCE : 1),
    ...generic(STRIDES, STRIDE_IMPORTANCE),
  ]
  return { poses, reserve }
}

/** How much turning each bone deforms the cloth: most when it carries half of it, and not at all for none or all. */
function boneInvolvement(rig: Rig, { bones, values, count }: WeightField): Float64Array {
  const carried = new Float64Array(rig.names.length)
  for (let i = 0; i < values.length; i++) carried[bones[i % bones.length]] += values[i] / count
  for (let node = carried.length - 1; node >= 0; node--)
    if (rig.parents[node] >= 0) carried[rig.parents[node]] += carried[node]
  // A low power, since a knee under the last inches of a hem matters nearly as much as a hip.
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
