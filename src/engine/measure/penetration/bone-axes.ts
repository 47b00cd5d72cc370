/** The skeleton as a tree of line segments inside the body, which gives every point of skin a path to the root. */
import { vec3 } from 'gl-matrix'
import { INFLUENCES, type Vec3, type Wearer } from '../../../shared/model'
import { pointAt } from '../../core/geometry/mesh'
import { matrixAt, worldMatrices } from '../../core/geometry/rig'

/** A bone with no child runs towards the middle of its skin, and this many times as far. */
const TIP_LENGTH = 1.6

/** Each point is a joint or a bone's tip. A point's segment runs to it from its parent point. */
export class BoneAxes {
  /** Three numbers a point. */
  readonly rest: Float32Array
  /** For each point, the point above it, or -1. Parents come first. */
  readonly parents: number[] = []
  /** The rig node that moves each point. */
  readonly nodes: number[] = []
  /** For each rig node, the segments that meet at its joint. */
  private readonly segmentsOf: number[][]

  /** Only bones that move skin take part: others, such as a root on the floor, may lie outside the body. */
  constructor({ rig, mesh }: Wearer) {
    const sums = new Float64Array(rig.names.length * 4)
    for (let vertex = 0; vertex * 3 < mesh.positions.length; vertex++) {
      const sum = mesh.skin.joints[vertex * INFLUENCES] * 4
      for (let axis = 0; axis < 3; axis++) sums[sum + axis] += mesh.positions[vertex * 3 + axis]
      sums[sum + 3]++
    }
    const world = worldMatrices(rig)
    const points: Vec3[] = []
    const pointOf: number[] = []
    this.segmentsOf = rig.names.map(() => [])
    const add = (at: Vec3, node: number, parent: number): number => {
      if (parent >= 0) for (const end of new Set([node, this.nodes[parent]])) this.segmentsOf[end].push(points.length)
      this.parents.push(parent)
      this.nodes.push(node)
      return points.push(at) - 1
    }
    for (let node = 0; node < rig.names.length; node++) {
      const above = pointOf[rig.parents[node]] ?? -1
      pointOf[node] = sums[node * 4 + 3] > 0 ? add(pointAt(matrixAt(world, node), 4), node, above) : above
    }
    for (const [point, joint] of points.slice().entries()) {
      if (this.parents.includes(point)) continue
      const node = this.nodes[point]
      const middle = pointAt(sums.subarray(node * 4), 0).map((sum) => sum / sums[node * 4 + 3]) as Vec3
      add(vec3.lerp([0, 0, 0], joint, middle, TIP_LENGTH) as Vec3, node, point)
    }
    this.rest = Float32Array.from(points.flat())
  }

  /** The segment of `bone` that is nearest to a point at rest, plus the share of the way along it, which is under 1. */
  footOf(bone: number, at: ArrayLike<number>): number {
    const { rest } = this
    let foot = 0
    let least = Infinity
    for (const segment of this.segmentsOf[bone]) {
      const from = this.parents[segment] * 3
      let along = 0
      let length = 1e-12
      for (let axis = 0; axis < 3; axis++) {
        along += (at[axis] - rest[from + axis]) * (rest[segment * 3 + axis] - rest[from + axis])
        length += (rest[segment * 3 + axis] - rest[from + axis]) ** 2
      }
      const share = Math.min(0.999, Math.max(0, along / length))
      let distance = 0
      for (let axis = 0; axis < 3; axis++)
        distance += (rest[from + axis] * (1 - share) + rest[segment * 3 + axis] * share - at[axis]) ** 2
      if (distance >= least) continue
      least = distance
      foot = segment + share
    }
    return foot
  }

  /** Writes where a foot lies among `points`, which are these axes in some pose. */
  locate(points: Float32Array, foot: number, target: Float64Array): void {
    const segment = foot | 0
    const from = this.parents[segment] * 3
    for (let axis = 0; axis < 3; axis++)
      target[axis] = points[from + axis] + (points[segment * 3 + axis] - points[from + axis]) * (foot - segment)
  }

  /** Writes the points as skinning matrices move them. */
  pose(matrices: Float64Array, target: Float32Array): void {
    const { rest, nodes } = this
    for (let point = 0; point < nodes.length; point++) {
      for (let axis = 0, m = nodes[point] * 16; axis < 3; axis++, m++) {
        target[point * 3 + axis] =
          matrices[m] * rest[point * 3] +
          matrices[m + 4] * rest[point * 3 + 1] +
          matrices[m + 8] * rest[point * 3 + 2] +
          matrices[m + 12]
      }
    }
  }
}
