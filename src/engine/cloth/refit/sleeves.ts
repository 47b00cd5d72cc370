/** Alters sleeves and trouser legs, in the rest pose and in place, for limbs of another length and shape. */
import { vec3 } from 'gl-matrix'
import type { Mesh, Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { SIDES, subtreeMask } from '../../core/geometry/limbs'
import { pointAt } from '../../core/geometry/mesh'
import { solidOf } from '../../core/geometry/solid'
import type { WeightField } from '../skin/weight-field'
import type { PosableBody } from './figure'
import { limbAxes, nearestOnAxis } from './limb-axes'

/** A cuff may reach this far past the wrist, and a trouser leg half way from the ankle to the floor. */
const CUFF = 0.005
const ON_LIMB = 0.9
/** A tube is looked at in slices this thick, from this share of the limb's length on. */
const SLICE = 0.04
const FIRST_SHARE = 0.3
const WIDEST_TUBE = 0.26
const SECTORS = 6

/** Cloth in the terms of one limb. */
interface Tube {
  axis: Vec3[]
  along: Vec3
  length: number
  /** For each vertex: how much of its weight the limb has, and how far along the limb it is. */
  shares: Float32Array
  reaches: Float32Array
}

export function alterSleeves(cloth: Mesh, field: WeightField, figure: PosableBody): void {
  const { positions } = cloth
  const [, ...axes] = limbAxes(figure)
  const roots = (['upperArm', 'thigh'] as const).flatMap((bone) => SIDES.map((side) => figure.sides[side][bone]))
  const limbShares = roots.map((root) => {
    const isMoved = subtreeMask(figure.body.rig, [root])
    return new Float32Array(field.count).map((_, vertex) =>
      field.row(vertex).reduce((sum, weight, column) => sum + weight * isMoved[field.bones[column]], 0),
    )
  })
  const [left, right] = limbShares
  const areGloves = left.reduce((sum, share, vertex) => sum + share + right[vertex], 0) > ON_LIMB * field.count
  const bvh = new Bvh(cloth)
  const hasSole = axes.map(([, , ankle]) => bvh.blocks(...ankle, 0, 0, -1, Infinity))
  limbShares.forEach((shares, limb) => {
    const isLeg = limb >= SIDES.length
    const cuff = isLeg ? (axes[limb][2][2] - figure.floor) / 2 : CUFF * figure.size
    if (!(isLeg ? hasSole[limb] : areGloves)) shorten(positions, tubeOf(positions, shares, axes[limb]), cuff)
    thread(positions, tubeOf(positions, shares, axes[limb]), figure)
  })
}

function tubeOf(positions: Float32Array, shares: Float32Array, axis: Vec3[]): Tube {
  const along = vec3.subtract([0, 0, 0], axis[2], axis[0]) as Vec3
  const length = vec3.length(along)
  vec3.normalize(along, along)
  const start = vec3.dot(axis[0], along)
  const reaches = shares.map((_, vertex) => Math.max(0, vec3.dot(pointAt(positions, vertex), along) - start))
  return { axis, along, length, shares, reaches }
}

/** Keeps the hands and feet free. A glove or a boot, which starts below the elbow or the knee, stays as it is. */
function shorten(positions: Float32Array, { along, length, shares, reaches }: Tube, cuff: number): void {
  const sleeve = reaches.filter((_, vertex) => shares[vertex] > ON_LIMB).sort()
  const excess = 1 - (length + cuff) / sleeve[sleeve.length - 1]
  if (!(excess > 0 && sleeve[0] < length / 2)) return
  for (let i = 0; i < positions.length; i++) {
    const vertex = (i / 3) | 0
    positions[i] -= along[i % 3] * shares[vertex] * reaches[vertex] * excess
  }
}

/** Slides each slice of a tube over its limb. Pushing a cuff out of a wrist that it lies beside would tear it. */
function thread(positions: Float32Array, tube: Tube, figure: PosableBody): void {
  const { length, shares, reaches } = tube
  const step = SLICE * figure.size
  const found = Array.from({ length: Math.floor(length / step) + 1 }, (_, slice) =>
    slice * step < FIRST_SHARE * length ? undefined : sliceShift(positions, tube, slice * step, figure),
  )
  const last = found.findLastIndex(Boolean)
  if (last < 0) return
  const known = (slice: number): Vec3 => found[Math.min(last, slice)] ?? [0, 0, 0]
  const shifts = found.map((_, slice) =>
    known(slice).map((shift, i) => (known(slice - 1)[i] + 2 * shift + known(slice + 1)[i]) / 4),
  )
  for (let i = 0; i < positions.length; i++) {
    const vertex = (i / 3) | 0
    const at = Math.min(last, reaches[vertex] / step)
    const [low, high] = [shifts[Math.floor(at)][i % 3], shifts[Math.ceil(at)][i % 3]]
    positions[i] += shares[vertex] * (low + (high - low) * (at % 1))
  }
}

/** The least move that puts the limb inside the slice, or in its middle. Undefined if the slice is no narrow ring. */
function sliceShift(positions: Float32Array, tube: Tube, reach: number, { body, size }: PosableBody): Vec3 | undefined {
  const { axis, along, shares, reaches } = tube
  const first = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], along, [0, 1, 0])) as Vec3
  const directions = [first, vec3.cross([0, 0, 0], along, first) as Vec3]
  const centre = nearestOnAxis(axis, vec3.scaleAndAdd([0, 0, 0], axis[0], along, reach) as Vec3)
  const ring = [...shares.keys()]
    .filter((vertex) => shares[vertex] > ON_LIMB && Math.abs(reaches[vertex] - reach) < (SLICE * size) / 2)
    .map((vertex) => vec3.subtract([0, 0, 0], pointAt(positions, vertex), centre))
  const [xs, ys] = directions.map((direction) => ring.map((point) => vec3.dot(point, direction)))
  const ranges = [xs, ys].map((values) => [Math.min(...values), Math.max(...values)])
  const [x, y] = ranges.map(([low, high]) => (low + high) / 2)
  const sectors = new Set(xs.map((_, i) => Math.floor((Math.atan2(ys[i] - y, xs[i] - x) / (2 * Math.PI)) * SECTORS)))
  if (sectors.size < SECTORS || ranges.some(([low, high]) => high - low > WIDEST_TUBE * size)) return undefined
  const { bvh } = solidOf(body.mesh)
  const shift: Vec3 = [0, 0, 0]
  for (const [i, [dx, dy, dz]] of directions.entries()) {
    const least = bvh.raycast(...centre, dx, dy, dz, WIDEST_TUBE * size) - ranges[i][1]
    const most = -bvh.raycast(...centre, -dx, -dy, -dz, WIDEST_TUBE * size) - ranges[i][0]
    if (!Number.isFinite(least + most)) return undefined
    vec3.scaleAndAdd(
      shift,
      shift,
      directions[i],
      least > most ? (least + most) / 2 : Math.min(most, Math.max(least, 0)),
    )
  }
  return shift
}
