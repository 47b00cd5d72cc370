/**
 * Tells skin that has come through cloth from skin that left by an opening, such as a hem that rides up.
 *
 * Each point of skin has a path inside the body: straight to its bone's axis, then along the bones to the root. Cloth
 * that cuts this path, with its outer side towards the skin, is cloth that the skin has passed through.
 */
import type { Bvh } from '../../core/geometry/bvh'
import { pointAt } from '../../core/geometry/mesh'
import type { BoneAxes } from './bone-axes'
import type { Wearing } from './wearing'

/** A ray goes on from this far past a face that it has met, in metres. */
const STEP = 1e-5

interface AxisCrossing {
  /** The place on the axes, as `BoneAxes.footOf` gives it. */
  foot: number
  face: number
  /** 1 where the path from the root leaves the garment, and -1 where it enters. */
  way: number
}

/** The crossings of one pose of the cloth. */
export class ClothCrossings {
  /** After `next`: the face that was met, and whether the ray met its outer side. */
  face = -1
  isOuterSide = false
  /** After `exitsAbove`: the face through which the path last left the garment. */
  exitFace = -1
  /** For each segment of the axes, the crossings from the root to its end. Filled as they are asked for. */
  private readonly onAxes: (AxisCrossing[] | undefined)[] = []

  /** `points` are the axes in the same pose as `cloth`. */
  constructor(
    private readonly cloth: Bvh,
    readonly points: Float32Array,
    private readonly axes: BoneAxes,
    private readonly wearing: Wearing,
  ) {}

  /** The distance to the first cloth after `from` and within `reach`, along a unit direction; or Infinity. */
  next(origin: ArrayLike<number>, direction: ArrayLike<number>, from: number, reach: number): number {
    const start = from + STEP
    const dx = direction[0]
    const dy = direction[1]
    const dz = direction[2]
    const { cloth } = this
    const distance = cloth.raycast(
      origin[0] + dx * start,
      origin[1] + dy * start,
      origin[2] + dz * start,
      dx,
      dy,
      dz,
      reach - start,
    )
    if (distance === Infinity) return distance
    const { positions, indices } = cloth.mesh
    this.face = cloth.rayFace
    const a = indices[this.face * 3] * 3
    const b = indices[this.face * 3 + 1] * 3
    const c = indices[this.face * 3 + 2] * 3
    const abX = positions[b] - positions[a]
    const abY = positions[b + 1] - positions[a + 1]
    const abZ = positions[b + 2] - positions[a + 2]
    const acX = positions[c] - positions[a]
    const acY = positions[c + 1] - positions[a + 1]
    const acZ = positions[c + 2] - positions[a + 2]
    const facing = dx * (abY * acZ - abZ * acY) + dy * (abZ * acX - abX * acZ) + dz * (abX * acY - abY * acX)
    this.isOuterSide = facing * this.wearing.outerSide(this.face) < 0
    return start + distance
  }

  /** How many more times the bones from the root to `foot` leave the garment through its cloth than enter it so. */
  exitsAbove(foot: number): number {
    let exits = 0
    const crossings = this.crossingsTo(foot | 0)
    for (let i = 0; i < crossings.length && crossings[i].foot <= foot; i++) {
      exits += crossings[i].way
      if (crossings[i].way > 0) this.exitFace = crossings[i].face
    }
    return exits
  }

  private crossingsTo(segment: number): AxisCrossing[] {
    const parent = this.axes.parents[segment]
    this.onAxes[segment] ??= parent < 0 ? [] : [...this.crossingsTo(parent), ...this.crossingsAlong(segment, parent)]
    return this.onAxes[segment]
  }

  private crossingsAlong(segment: number, parent: number): AxisCrossing[] {
    const { axes, points, wearing } = this
    const origin = Float64Array.from(pointAt(points, parent))
    const span = origin.map((from, axis) => points[segment * 3 + axis] - from)
    const length = Math.hypot(span[0], span[1], span[2])
    if (length < STEP * 2) return []
    const direction = span.map((share) => share / length)
    const crossings: AxisCrossing[] = []
    for (let at = this.next(origin, direction, 0, length); at < length; at = this.next(origin, direction, at, length)) {
      const foot = segment + at / length
      axes.locate(axes.rest, foot, span)
      if (wearing.follows(this.face, axes.nodes[parent]) || wearing.liesNear(this.face, span))
        crossings.push({ foot, face: this.face, way: this.isOuterSide ? -1 : 1 })
    }
    return crossings
  }
}
