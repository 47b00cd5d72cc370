/** New poses from those of the clips, so that the shapes also hold in blends and in clips that they have not seen. */
import { mat4, quat, vec3 } from 'gl-matrix'
import type { Pose, Rig, Vec3 } from '../../../shared/model'
import { findLimbs, SIDES } from '../../core/geometry/limbs'
import { clonePose, fileToEngine, matrixAt, worldMatrices } from '../../core/geometry/rig'
import { type LimbStance, stancePose } from '../../core/geometry/stance'
import { jointPosition, type Turn, turnBones } from '../../core/geometry/turn-bones'
import type { Random } from '../../core/random'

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

/** A pose within a person's range, with the limbs turned about their own length too, as reaching up turns an arm. */
export function randomPose(rig: Rig, random: Random): Pose {
  const limb = (): LimbStance => ({
    armLift: random.between(-70, 80),
    armForward: random.between(-25, 100),
    elbow: random.between(0, 135),
    legForward: random.between(-35, 110),
    legSide: random.between(-5, 40),
    knee: random.between(0, 130),
  })
  const stance = { l: limb(), r: limb(), bendForward: random.between(-30, 45), twist: random.between(-40, 40) }
  const limbs = findLimbs(rig)
  const world = worldMatrices(rig)
  const twists = SIDES.flatMap((side) => {
    const { upperArm, forearm, thigh, shin } = limbs[side]
    const outward = side === 'l' ? 1 : -1
    const twist = (node: number | undefined, end: number | undefined, degrees: number): Turn[] =>
      node === undefined || end === undefined
        ? []
        : [
            {
              node,
              axis: vec3.subtract([0, 0, 0], jointPosition(world, node), jointPosition(world, end)) as Vec3,
              degrees: degrees * outward,
            },
          ]
    return [
      ...twist(upperArm, forearm, random.between(-40, 70) + 0.6 * Math.max(0, 20 + (stance[side].armLift ?? 0))),
      ...twist(thigh, shin, random.between(-25, 45)),
    ]
  })
  const [pose, twisted] = [stancePose(rig, stance) ?? clonePose(rig.rest), turnBones(rig, twists)]
  for (const { node } of twists) {
    const turn = rotationAt(pose, node)
    quat.multiply(
      turn,
      quat.multiply(turn, turn, quat.conjugate(quat.create(), rotationAt(rig.rest, node))),
      rotationAt(twisted, node),
    )
  }
  return pose
}
