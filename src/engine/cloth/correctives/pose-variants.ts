/** New poses from those of the clips, so that the shapes also hold in blends and in clips that they have not seen. */
import { mat4, quat, vec3 } from 'gl-matrix'
import type { Pose, Rig, Vec3 } from '../../../shared/model'
import { findLimbs, SIDES } from '../../core/geometry/limbs'
import { clonePose, fileToEngine, matrixAt, worldMatrices } from '../../core/geometry/rig'
import { type LimbStance, stancePose } from '../../core/geometry/stance'
import { jointPosition, type Turn, turnBones } from '../../core/geometry/turn-bones'
import type { Random } from '../../core/random'

/** This share of random poses has both legs alike. */
const SAME_LEGS = 0.35

const rotationAt = ({ rotations }: Pose, node: number): Float32Array => rotations.subarray(node * 4, node * 4 + 4)

/** `share` of the way from one pose to another, for each node. A share over 1 goes beyond. */
export function blendPoses(from: Pose, to: Pose, share: (node: number) => number): Pose {
  const pose = clonePose(from)
  for (let node = 0; node * 4 < pose.rotations.length; node++) {
    const t = share(node)
    quat.slerp(rotationAt(pose, node), rotationAt(from, node), rotationAt(to, node), t)
    quat.normalize(rotationAt(pose, node), rotationAt(pose, node))
    for (let i = node * 3; i < node * 3 + 3; i++)
      pose.translations[i] += t * (to.translations[i] - from.translations[i])
  }
  return pose
}

/** Gives a function that swaps a pose's left and right. A bone's twin is the one that lies opposite it at rest. */
export function poseMirror(rig: Rig): (pose: Pose) => Pose {
  const world = worldMatrices(rig)
  const nodes = [...rig.parents.keys()]
  const twins: number[] = []
  for (const node of nodes) {
    const [x, y, z] = jointPosition(world, node)
    const gap = (other: number): number => vec3.distance(jointPosition(world, other), [-x, y, z])
    const cousins = nodes.filter((other) => rig.parents[other] === (twins[rig.parents[node]] ?? -1))
    twins[node] = cousins.reduce((best, other) => (gap(other) < gap(best) ? other : best), node)
  }
  const turnOf = (node: number): quat => {
    const turn = mat4.getRotation(quat.create(), node < 0 ? fileToEngine(rig) : matrixAt(world, node))
    return quat.normalize(turn, turn)
  }
  const inverse = (turn: quat): quat => quat.conjugate(quat.create(), turn)
  const frames = nodes.map((node) => {
    const [own, parent] = [turnOf(node), turnOf(rig.parents[node])]
    return { own, parent, fromOwn: inverse(own), fromParent: inverse(parent) }
  })
  return (pose) => {
    const mirrored = clonePose(pose)
    for (const node of nodes) {
      const [turn, twin] = [rotationAt(mirrored, node), frames[twins[node]]]
      // The twin's turn from rest in engine space is reflected in X, then taken to this bone's own axes.
      quat.multiply(turn, quat.multiply(turn, twin.parent, rotationAt(pose, twins[node])), twin.fromOwn)
      quat.set(turn, turn[0], -turn[1], -turn[2], turn[3])
      quat.multiply(turn, quat.multiply(turn, frames[node].fromParent, turn), frames[node].own)
    }
    return mirrored
  }
}

/**
 * A pose within a person's range of motion. Limbs also turn about their own length, as reaching up turns an arm and
 * sitting cross-legged turns a thigh. Some poses have both legs alike, as in sitting, kneeling and jumping.
 */
export function randomPose(rig: Rig, random: Random): Pose {
  const limb = (): LimbStance & { legTwist: number } => {
    const [legForward, legSide] = [random.between(-40, 125), -20 + 75 * random.next() ** 1.3]
    // Most clips keep the arms low.
    const armLift = -88 + 168 * random.next() ** 1.7
    const lift = (armLift * Math.PI) / 180
    const opening = (Math.max(0, legForward) * Math.max(0, legSide)) / 60
    return {
      armLift,
      armForward: random.between(-40, 120) * Math.cos(lift),
      armSwing: random.between(-60, 60) * Math.max(0, -Math.sin(lift)),
      elbow: random.between(0, 145),
      legForward,
      legSide,
      legTwist: random.between(-30, 40 + Math.min(60, opening)),
      knee: random.between(Math.max(0, legForward - 70), 150),
    }
  }
  const [l, r] = [limb(), limb()]
  if (random.next() < SAME_LEGS)
    for (const key of ['legForward', 'legSide', 'legTwist', 'knee'] as const) r[key] = l[key] ?? 0
  const stance = { l, r, bendForward: random.between(-35, 55), twist: random.between(-45, 45) }
  const limbs = findLimbs(rig)
  const world = worldMatrices(rig)
  const turn = (node: number | undefined, axis: Vec3, degrees: number): Turn[] =>
    node === undefined || node < 0 ? [] : [{ node, axis, degrees }]
  const lean = random.between(-25, 25) / limbs.spine.length
  const first = SIDES.flatMap((side) => {
    const { upperArm, forearm, hand, thigh, shin, foot } = limbs[side]
    const outward = side === 'l' ? 1 : -1
    const twist = (node: number | undefined, end: number | undefined, degrees: number): Turn[] =>
      node === undefined || end === undefined
        ? []
        : turn(
            node,
            vec3.subtract([0, 0, 0], jointPosition(world, node), jointPosition(world, end)) as Vec3,
            degrees * outward,
          )
    const above = upperArm === undefined ? -1 : rig.parents[upperArm]
    const shoulder = limbs.spine.includes(above) ? undefined : above
    const lift = stance[side].armLift ?? 0
    return [
      ...turn(shoulder, [0, -outward, 0], random.between(-20, 15) + 0.25 * Math.max(0, lift)),
      ...turn(shoulder, [0, 0, -outward], random.between(-25, 25)),
      ...twist(upperArm, forearm, random.between(-60, 60 + Math.min(80, Math.max(0, 1.2 * (60 + lift))))),
      ...twist(forearm, hand, random.between(-50, 70)),
      ...twist(forearm, hand, random.between(-60, 60)).flatMap(({ axis, degrees }) => turn(hand, axis, degrees)),
      ...turn(hand, [0, outward, 0], random.between(-45, 45)),
      ...twist(thigh, shin, stance[side].legTwist),
      ...turn(foot, [1, 0, 0], random.between(-25, 45)),
    ]
  })
  first.push(...limbs.spine.flatMap((node) => turn(node, [0, 1, 0], lean)))
  const [pose, turned] = [stancePose(rig, stance) ?? clonePose(rig.rest), turnBones(rig, first)]
  for (const node of new Set(first.map(({ node }) => node))) {
    const own = rotationAt(pose, node)
    quat.multiply(own, own, quat.conjugate(quat.create(), rotationAt(rig.rest, node)))
    quat.multiply(own, own, rotationAt(turned, node))
  }
  return pose
}
