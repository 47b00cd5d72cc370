/**
 * Tells skin that has come through cloth from skin that left by an opening, such as a hem that rides up.
 *
 * Each point of skin has a path inside the body: straight to its bone's axis, then along the bones to the root. Cloth
 * that cuts this path, with its outer side towards the skin, is cloth that the skin has passed through.
 */
import { vec3 } from 'gl-matrix'
import type { Bvh } from '../../core/geometry/bvh'
import type { BoneAxes } from './bone-axes'
import type { TuckedCloth } from './tucked-cloth'
import type { ClothSides } from './wearing'

/** A ray goes on from this far past a face that it has met, in metres. */
const STEP = 1e-5
/**
 * Cloth cuts one side of a limb if it meets a line along the bone, `out` of the way from the bone to that side's skin.
 * The line runs `along` times the skin's distance each way, since cloth may cross a limb at a slant.
 */
const SIDE_LINE = { out: 0.6, along: 3 }

const origin = new Float64Array(3)
const direction = new Float64Array(3)
const offset = new Float64Array(3)
const restPoint = new Float64Array(3)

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
  private exitFoot = 0.5
  /** For each segment of the axes, the crossings from the root to its end. Filled as they are asked for. */
  private readonly onAxes: (AxisCrossing[] | undefined)[] = []

  /** `points` are the axes in the same pose as `cloth`. `atRest` is for every pose but the rest pose itself. */
  constructor(
    private readonly cloth: Bvh,
    readonly points: Float32Array,
    private readonly axes: BoneAxes,
    private readonly wearing: ClothSides,
    private readonly tucked: TuckedCloth,
    private readonly atRest?: ClothCrossings,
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
      if (crossings[i].way < 0) continue
      this.exitFace = crossings[i].face
      this.exitFoot = crossings[i].foot
    }
    return exits
  }

  /**
   * After `exitsAbove`: whether the cloth at that exit also cuts one side of the limb. The tip of a hem that a bent knee
   * pinches can reach the bone from behind, and leave the front of the knee in the clear. `side` runs from the axes to
   * the skin at rest, and `matrices` are the pose's.
   */
  cutsSide(side: Float64Array, matrices?: Float64Array): boolean {
    const { axes, points } = this
    const segment = this.exitFoot | 0
    const parent = axes.parents[segment]
    for (let axis = 0; axis < 3; axis++) {
      const m = axes.nodes[parent] * 16 + axis
      direction[axis] = points[segment * 3 + axis] - points[parent * 3 + axis]
      offset[axis] = matrices
        ? matrices[m] * side[0] + matrices[m + 4] * side[1] + matrices[m + 8] * side[2]
        : side[axis]
    }
    vec3.normalize(direction, direction)
    const reach = SIDE_LINE.along * vec3.length(side)
    axes.locate(points, this.exitFoot, origin)
    vec3.scaleAndAdd(origin, origin, offset, SIDE_LINE.out)
    vec3.scaleAndAdd(origin, origin, direction, -reach - SIDE_LINE.out * vec3.dot(offset, direction))
    return this.next(origin, direction, 0, 2 * reach) < Infinity
  }

  /** The bones that lie, wholly or in part, beyond a place where the skeleton leaves the garment through its cloth. */
  bonesThrough(): Set<number> {
    const { parents, nodes } = this.axes
    const bones = new Set<number>()
    for (let segment = 0; segment < parents.length; segment++) {
      const crossings = this.crossingsTo(segment)
      if (crossings.length === 0) continue
      const isThrough =
        this.exitsAbove(segment) > 0 || crossings.some(({ foot }) => foot >= segment && this.exitsAbove(foot) > 0)
      if (isThrough) bones.add(nodes[segment]).add(nodes[parents[segment]])
    }
    return bones
  }

  private crossingsTo(segment: number): AxisCrossing[] {
    const parent = this.axes.parents[segment]
    this.onAxes[segment] ??= parent < 0 ? [] : this.crossingsAlong(segment, parent)
    return this.onAxes[segment]
  }

  /** The crossings above a segment, followed by its own. */
  private crossingsAlong(segment: number, parent: number): AxisCrossing[] {
    const { axes, points, wearing } = this
    let crossings = this.crossingsTo(parent)
    // A limb that passes through cloth at rest was never put into the garment, so either side of that cloth is a way out.
    const isThroughAtRest = !this.atRest || (this.atRest.crossingsTo(segment).at(-1)?.foot ?? 0) >= segment
    for (let axis = 0; axis < 3; axis++) {
      origin[axis] = points[parent * 3 + axis]
      direction[axis] = points[segment * 3 + axis] - origin[axis]
    }
    const length = vec3.length(direction)
    if (length < STEP * 2) return crossings
    vec3.normalize(direction, direction)
    for (let at = this.next(origin, direction, 0, length); at < length; at = this.next(origin, direction, at, length)) {
      if (this.atRest && this.tucked.includes(this.face)) continue
      const foot = segment + at / length
      axes.locate(axes.rest, foot, restPoint)
      if (wearing.follows(this.face, axes.nodes[parent]) || wearing.liesNear(this.face, restPoint))
        crossings = [...crossings, { foot, face: this.face, way: this.isOuterSide && !isThroughAtRest ? -1 : 1 }]
    }
    return crossings
  }
}
