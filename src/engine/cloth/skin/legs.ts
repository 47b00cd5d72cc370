import { vec3 } from 'gl-matrix'
import { type Body, INFLUENCES, type Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { findLimbs, SIDES, subtreeMask } from '../../core/geometry/limbs'
import { worldMatrices } from '../../core/geometry/rig'
import { solidOf } from '../../core/geometry/solid'
import { jointPosition } from '../../core/geometry/turn-bones'

export interface Leg {
  thigh: number
  shin?: number
  foot?: number
  /** Hip, knee and ankle, as far as the rig has them. */
  joints: Vec3[]
  /** The body's faces on this leg. */
  surface: Bvh
}

/** What a skirt needs to know of the body. */
export interface Legs {
  /** The left leg, then the right. */
  legs: Leg[]
  hips: number
  hipHeight: number
  crotchHeight: number
}

/** Finds the body's legs, or returns undefined for a rig without two legs that we recognise. */
export function findLegs(body: Body): Legs | undefined {
  const limbs = findLimbs(body.rig)
  const world = worldMatrices(body.rig)
  const legs = SIDES.flatMap((side): Leg[] => {
    const { thigh, shin, foot } = limbs[side]
    if (thigh === undefined) return []
    const joints = [thigh, shin, foot].flatMap((node) => (node === undefined ? [] : [jointPosition(world, node)]))
    const surface = legSurface(body, thigh)
    return surface.mesh.indices.length > 0 ? [{ thigh, shin, foot, joints, surface }] : []
  })
  if (legs.length < 2 || limbs.hips === undefined) return undefined
  const [x, y, hipHeight] = vec3.lerp([0, 0, 0], legs[0].joints[0], legs[1].joints[0], 0.5)
  const solid = solidOf(body.mesh)
  let crotchHeight = hipHeight
  while (crotchHeight > hipHeight * 0.75 && solid.contains(x, y, crotchHeight)) crotchHeight -= 0.005
  return { legs, hips: limbs.hips, hipHeight, crotchHeight }
}

/** Returns the point of a leg's axis at a height. Below the last joint, the axis runs straight down. */
export function axisAt({ joints }: Leg, height: number): Vec3 {
  const next = joints.findIndex((joint) => joint[2] <= height)
  const [above, below] = next > 0 ? [joints[next - 1], joints[next]] : [joints.at(next) as Vec3, undefined]
  if (!below) return [above[0], above[1], height]
  const [x, y] = vec3.lerp([0, 0, 0], above, below, (above[2] - height) / (above[2] - below[2]))
  return [x, y, height]
}

function legSurface({ mesh, rig }: Body, thigh: number): Bvh {
  const isLeg = subtreeMask(rig, [thigh])
  const { indices, skin } = mesh
  const corners: number[] = []
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = indices[corner]
    const b = indices[corner + 1]
    const c = indices[corner + 2]
    const onLeg =
      isLeg[skin.joints[a * INFLUENCES]] + isLeg[skin.joints[b * INFLUENCES]] + isLeg[skin.joints[c * INFLUENCES]]
    if (onLeg >= 2) corners.push(a, b, c)
  }
  return new Bvh({ positions: mesh.positions, indices: Uint32Array.from(corners) })
}
