import { quat } from 'gl-matrix'
import type { Clip, Pose, Rig } from '../../shared/model'
import { frameTimes, samplePose } from '../geometry/clip'
import { type LimbStance, type Stance, stancePose } from '../geometry/stance'
import type { WeightField } from '../skinning/weight-field'
import { EXTREMES } from '../sweep/extremes'
import { T } from './tune'

export interface TrainingPose {
  pose: Pose
  /** How much a contact in this pose counts. */
  importance: number
}

const CLIP_POSES = T('NCLIP', 20)
const CLIP_POSES_PER_CLIP = 6
const MAX_CLIP_POSES = 60
/** Poses nearer than this to one already chosen, in radians over the cloth's bones, would add nothing. */
const SAME_POSE = 0.02
/** The named clips come first; generic poses shape only what those leave open. */
const GENERIC_IMPORTANCE = T('GEN', 0.3)
const STRIDE_IMPORTANCE = T('STRIDE', 0.1)

const stride = (front: LimbStance, back: LimbStance, bendForward: number): Stance[] => [
  { l: front, r: back, bendForward },
  { l: back, r: front, bendForward },
]

/** Running, which few garments are repaired for and most will meet. */
const STRIDES: Stance[] = [
  ...stride(
    { legForward: 55, knee: 25, armLift: -65, armSwing: -40, elbow: 80 },
    { legForward: -35, knee: 50, armLift: -70, armSwing: 40, elbow: 100 },
    15,
  ),
  ...stride(
    { legForward: 70, knee: 100, armLift: -70, armSwing: -20, elbow: 90 },
    { legForward: -10, knee: 20, armLift: -70, armSwing: 20, elbow: 90 },
    15,
  ),
]

/** The rest pose, the clips' most different frames, and generic poses so that the repair holds in other clips too. */
export function trainingPoses(rig: Rig, clips: Clip[], field: WeightField): TrainingPose[] {
  const involvement = boneInvolvement(rig, field)
  const chosen = [rig.rest]
  const pick = (poses: Pose[], count: number, importance: number): TrainingPose[] =>
    farthestPoses(poses, chosen, count, involvement).map((pose) => ({ pose, importance }))
  const generic = (stances: Stance[], importance: number): TrainingPose[] =>
    pick(
      stances.flatMap((stance) => stancePose(rig, stance) ?? []),
      stances.length,
      clips.length > 0 ? importance : 1,
    )
  const frames = clips.flatMap((clip) => frameTimes(clip, 'all').map((seconds) => samplePose(rig, clip, seconds)))
  return [
    { pose: rig.rest, importance: 4 },
    ...pick(frames, Math.min(MAX_CLIP_POSES, Math.max(CLIP_POSES, clips.length * CLIP_POSES_PER_CLIP)), 1),
    ...generic(Object.values(EXTREMES), GENERIC_IMPORTANCE),
    ...generic(STRIDES, STRIDE_IMPORTANCE),
  ]
}

/** How much turning each bone deforms the cloth: most when it carries half of it, and not at all for none or all. */
function boneInvolvement(rig: Rig, { bones, values, count }: WeightField): Float64Array {
  const carried = new Float64Array(rig.names.length)
  for (let i = 0; i < values.length; i++) carried[bones[i % bones.length]] += values[i] / count
  for (let node = carried.length - 1; node >= 0; node--)
    if (rig.parents[node] >= 0) carried[rig.parents[node]] += carried[node]
  return carried.map((share) => Math.sqrt(Math.max(0, share * (1 - share))))
}

/** Moves up to `count` poses into `chosen`, each the farthest from those before it, and returns them. */
function farthestPoses(poses: Pose[], chosen: Pose[], count: number, involvement: Float64Array): Pose[] {
  const moving = [...involvement.keys()].filter((node) => involvement[node] > 0.02)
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
  chosen.forEach(approach)
  const first = chosen.length
  while (chosen.length - first < count) {
    const farthest = gaps.reduce((best, gap, index) => (gap > gaps[best] ? index : best), 0)
    if (!(gaps[farthest] > SAME_POSE ** 2)) break
    chosen.push(poses[farthest])
    approach(poses[farthest])
  }
  return chosen.slice(first)
}
