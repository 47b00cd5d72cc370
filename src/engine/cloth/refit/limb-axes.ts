/** The lines that run through the middle of the trunk and limbs. In a worn garment, no cloth crosses them. */
import { vec3 } from 'gl-matrix'
import { type Body, INFLUENCES, type Vec3 } from '../../../shared/model'
import type { Bvh } from '../../core/geometry/bvh'
import { SIDES, subtreeMask } from '../../core/geometry/limbs'
import { pointAt } from '../../core/geometry/mesh'
import { matrixAt } from '../../core/geometry/rig'
import { viewAxes } from '../../core/render/camera'
import type { Skeleton } from './figure'

const LIMB_NAMES = ['trunk', 'left arm', 'right arm', 'left leg', 'right leg']
export const TRUNK = 0
/** The trunk's line ends in the head, this share of the height above the shoulders. */
const HEAD_ABOVE_SHOULDERS = 0.09

/** Each limb's line, in the order of `LIMB_NAMES`, at rest or under skinning matrices. */
export function limbAxes(skeleton: Skeleton, matrices?: Float64Array): Vec3[][] {
  const { pivots, hips, spine, sides, height } = skeleton
  const posed = (node: number, point = pivots[node]): Vec3 =>
    matrices ? (vec3.transformMat4([0, 0, 0], point, matrixAt(matrices, node)) as Vec3) : point
  const [x, y, z] = middleOf(skeleton, 'upperArm')
  const chest = spine.at(-1) ?? hips
  const head: Vec3 = [x, y - 0.015 * height, z + HEAD_ABOVE_SHOULDERS * height]
  return [
    [posed(hips, middleOf(skeleton, 'thigh')), ...spine.map((node) => posed(node)), posed(chest, head)],
    ...SIDES.map((side) => [sides[side].upperArm, sides[side].forearm, sides[side].hand].map((node) => posed(node))),
    ...SIDES.map((side) => [sides[side].thigh, sides[side].shin, sides[side].foot].map((node) => posed(node))),
  ]
}

export function isArm(limb: number): boolean {
  return limb === 1 || limb === 2
}

/** Half way between the shoulders or the hip joints. */
export function middleOf({ pivots, sides }: Skeleton, bone: 'upperArm' | 'thigh'): Vec3 {
  return vec3.lerp([0, 0, 0], pivots[sides.l[bone]], pivots[sides.r[bone]], 0.5) as Vec3
}

/** For each vertex of the body, the limb that has most of its weight. */
export function limbOfVertices({ rig, mesh }: Body, { sides }: Skeleton): Uint8Array {
  const roots = [sides.l.upperArm, sides.r.upperArm, sides.l.thigh, sides.r.thigh]
  const masks = roots.map((root) => subtreeMask(rig, [root]))
  const limbOfBone = rig.names.map((_, node) => masks.findIndex((mask) => mask[node]) + 1)
  const shares = new Float64Array(LIMB_NAMES.length)
  return new Uint8Array(mesh.positions.length / 3).map((_, vertex) => {
    shares.fill(0)
    for (let slot = vertex * INFLUENCES; slot < (vertex + 1) * INFLUENCES; slot++) {
      shares[limbOfBone[mesh.skin.joints[slot]]] += mesh.skin.weights[slot]
    }
    return shares.indexOf(Math.max(...shares))
  })
}

export function nearestOnAxis(axis: Vec3[], point: Vec3): Vec3 {
  let nearest = axis[0]
  for (let i = 1; i < axis.length; i++) {
    const along = vec3.subtract([0, 0, 0], axis[i], axis[i - 1])
    const share = vec3.dot(vec3.subtract([0, 0, 0], point, axis[i - 1]), along) / (vec3.squaredLength(along) || 1)
    const on = vec3.scaleAndAdd(along, axis[i - 1], along, Math.min(1, Math.max(0, share))) as Vec3
    if (vec3.squaredDistance(on, point) < vec3.squaredDistance(nearest, point)) nearest = on
  }
  return nearest
}

/** How many sheets of cloth lie between two points, up to `most`. Those within `margin` of `to` do not count. */
export function sheetsBetween(cloth: Bvh, from: Vec3, to: Vec3, most: number, margin = 0): number {
  const length = vec3.distance(from, to)
  const [dx, dy, dz] = to.map((end, axis) => (end - from[axis]) / length)
  let sheets = 0
  for (let gone = 0; sheets < most && gone < length - margin; gone += length * 1e-3) {
    const left = length - margin - gone
    gone += cloth.raycast(from[0] + dx * gone, from[1] + dy * gone, from[2] + dz * gone, dx, dy, dz, left)
    if (gone < Infinity) sheets++
  }
  return sheets
}

/** The names of the limbs whose line passes through cloth, even if it is moved aside by `leeway`. */
export function limbsThroughCloth(cloth: Bvh, axes: Vec3[][], leeway: number): string[] {
  const shifts = [0, 1, 2].flatMap((axis) =>
    [-leeway, 0, leeway].map((by) => [0, 1, 2].map((i) => (i === axis ? by : 0))),
  )
  const moved = (point: Vec3, shift: number[]): Vec3 => point.map((value, axis) => value + shift[axis]) as Vec3
  const isBlocked = (line: Vec3[]): boolean =>
    line.some((point, i) => i > 0 && sheetsBetween(cloth, line[i - 1], point, 1) > 0)
  // A bare forearm may hang in a full skirt, and nothing shows where a shin was.
  const lines = axes.map((axis, limb) => {
    if (limb === TRUNK) return axis
    return [...(isArm(limb) ? [nearestOnAxis(axes[TRUNK], axis[0])] : []), axis[0], axis[1]]
  })
  return LIMB_NAMES.filter((_, limb) =>
    shifts.every((shift) => isBlocked(lines[limb].map((point) => moved(point, shift)))),
  )
}

const SECTORS = 12
/** An open coat still wraps the legs, and a cape, which covers half of the way round, does not. */
const LEAST_SECTORS = 9

/** Whether points lie most of the way round a limb's line. */
export function wraps(points: Float32Array, axis: Vec3[]): boolean {
  const { right, up } = viewAxes(vec3.subtract([0, 0, 0], axis[axis.length - 1], axis[0]) as Vec3)
  const sectors = new Set<number>()
  for (let index = 0; index * 3 < points.length; index++) {
    const point = pointAt(points, index)
    const outward = vec3.subtract([0, 0, 0], point, nearestOnAxis(axis, point))
    sectors.add(Math.floor((Math.atan2(vec3.dot(outward, up), vec3.dot(outward, right)) / (2 * Math.PI)) * SECTORS))
  }
  return sectors.size >= LEAST_SECTORS
}
