import { mat4, quat, vec3 } from 'gl-matrix'
import type { Pose, Rig, Vec3 } from '../../../shared/model'
import { clonePose, fileToEngine, matrixAt, worldMatrices } from './rig'

/** Turns a bone about its own head. The axis is in engine space at rest, and rides with the bone's parent. */
export interface Turn {
  node: number
  axis: Vec3
  degrees: number
}

/** The rest pose with the turns applied in order. */
export function turnBones(rig: Rig, turns: Turn[]): Pose {
  const pose = clonePose(rig.rest)
  const world = worldMatrices(rig)
  for (const { node, axis, degrees } of turns) {
    const parent = rig.parents[node] < 0 ? fileToEngine(rig) : matrixAt(world, rig.parents[node])
    const toParent = quat.invert(quat.create(), mat4.getRotation(quat.create(), parent))
    const local = vec3.transformQuat(vec3.create(), axis, quat.normalize(toParent, toParent))
    const turn = quat.setAxisAngle(quat.create(), vec3.normalize(local, local), (degrees * Math.PI) / 180)
    const rotation = pose.rotations.subarray(node * 4, node * 4 + 4)
    quat.multiply(rotation, turn, rotation)
  }
  return pose
}

/** Where a node is, given `worldMatrices`. */
export function jointPosition(world: Float64Array, node: number): Vec3 {
  return [world[node * 16 + 12], world[node * 16 + 13], world[node * 16 + 14]]
}
