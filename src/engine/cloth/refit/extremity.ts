/**
 * Code that the refits of hats, shoes and gloves share. Such items cover too little of an avatar to search for its
 * whole pose.
 */
import type { RefitConfig } from '../../../shared/config/refit'
import { type Body, INFLUENCES, type Mesh, type Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { facesWithoutCaps } from '../../core/geometry/caps'
import { gather } from '../../core/geometry/cloth'
import { subtreeMask } from '../../core/geometry/limbs'
import { pointAt } from '../../core/geometry/mesh'
import type { Alignment } from '../prepare/align'
import { grow } from './grow'
import { outerPoints } from './outer-points'

/** The gap in metres that a refit leaves between cloth and skin. */
export const EASE = 0.006
const OUTER_POINTS = 3000

export type Wishes = { align?: Alignment } & Partial<Pick<RefitConfig, 'size' | 'lift_mm'>>

/** A hat or a pair of shoes on the body. `alignment` puts the source near to `placed`, without changing its shape. */
export interface Extremity {
  kind: string
  alignment: Alignment
  placed: Float32Array
}

/**
 * The alignment that gives a skinned source the scale, up axis and facing that it got when its file was read as a body.
 */
export function skeletonAlignment({ character }: Body): Alignment {
  const { metres_per_unit = 1, up = '+y', facing_deg = 0 } = character ?? {}
  return {
    scale_z: metres_per_unit,
    up: up === '+z' ? 'z' : 'y',
    rotate_z_deg: (360 - facing_deg) % 360,
    offset: [0, 0, 0],
  }
}

/** The points of skin that follow a bone, or the bones below it, more than any other. */
export function skinBelow({ rig, mesh: { positions, skin } }: Body, bone: number): Float32Array {
  const isBelow = subtreeMask(rig, [bone])
  return positions.filter((_, i) => isBelow[skin.joints[Math.floor(i / 3) * INFLUENCES]])
}

/**
 * Grows cloth until its outer surface clears the skin at the points that `mustClear` accepts. Linings and caps are
 * ignored, since they would push it out too far.
 */
export function letOut(
  cloth: Mesh,
  body: Body,
  size: number,
  mustClear: (point: Vec3, normal: Vec3) => boolean = () => true,
): Float32Array {
  const open = facesWithoutCaps(cloth, body)
  const outside = open ? { ...cloth, indices: gather(cloth.indices, 3, open) } : cloth
  const { points: outer, normals } = outerPoints(new Bvh(outside), OUTER_POINTS)
  const points = outer.filter((_, i) => mustClear(pointAt(outer, (i / 3) | 0), pointAt(normals, (i / 3) | 0)))
  const least = new Float32Array(points.length / 3).fill(EASE * size)
  return grow(cloth.positions, { points, least, most: least.map(() => Infinity) }, body.mesh, size)
}
