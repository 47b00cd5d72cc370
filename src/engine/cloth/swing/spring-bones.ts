/**
 * The chains as VRMC_springBone 1.0, for engines other than Godot. That rule has no aims, links or floor, so there the
 * chains only collide at their joints.
 */
import { mat4, vec3 } from 'gl-matrix'
import type { GltfJson, Rig, Vec3 } from '../../../shared/model'
import type { Swing } from '../../../shared/swing'
import { matrixAt, worldMatrices } from '../../core/geometry/rig'
import { withBone } from './chain-bones'

const HIT_RADIUS = 0.02
/** VRM's rule takes one step a frame, so its settings hold for one frame rate. */
const STEP_SECONDS = 1 / 60

/** A spring's last joint only marks its end, so the rig gains a node at each chain's tip. No skin lists those. */
export function springBones(swing: Swing, garmentRig: Rig): { rig: Rig; extensions: GltfJson } {
  let rig = garmentRig
  const world = worldMatrices(rig)
  const capsules = [...new Map(swing.pieces.flatMap((piece) => piece.capsules.map((own) => [own.bone, own]))).values()]
  const colliders = capsules.map(({ bone, head, tail, radius }) => {
    const node = rig.names.indexOf(bone)
    const toNode = mat4.invert(new Float64Array(16), matrixAt(world, node)) as mat4
    const local = (point: Vec3): number[] => [...vec3.transformMat4([0, 0, 0], point, toNode)]
    const scale = mat4.getScaling([0, 0, 0], toNode)[0]
    return { node, shape: { capsule: { offset: local(head), radius: radius * scale, tail: local(tail) } } }
  })
  const springs = swing.pieces.flatMap(({ roots, joints, gravity, drag, stiffness }, index) =>
    roots.map((_, chain) => {
      const own = joints.filter((_, joint) => joint % roots.length === chain)
      const last = own[own.length - 1]
      rig = withBone(rig, `${last.bone}_end`, rig.names.indexOf(last.bone), last.tail)
      // VRM's forces are speeds that are added in each step, and its drag is the share that a step takes.
      const settings = {
        hitRadius: HIT_RADIUS,
        stiffness: gravity * STEP_SECONDS * Math.max(0.3, stiffness),
        gravityPower: gravity * STEP_SECONDS * (1 - stiffness),
        gravityDir: [0, -1, 0],
        dragForce: 1 - Math.exp(-drag * STEP_SECONDS),
      }
      const nodes = [...own.map(({ bone }) => rig.names.indexOf(bone)), rig.names.length - 1]
      return {
        name: own[0].bone,
        joints: nodes.map((node) => ({ node, ...settings })),
        ...(swing.pieces[index].capsules.length > 0 && { colliderGroups: [0] }),
      }
    }),
  )
  const colliding = colliders.length > 0 && {
    colliders,
    colliderGroups: [{ name: 'Body', colliders: [...colliders.keys()] }],
  }
  return {
    rig: { ...rig, joints: garmentRig.joints },
    extensions: { VRMC_springBone: { specVersion: '1.0', ...colliding, springs } },
  }
}
