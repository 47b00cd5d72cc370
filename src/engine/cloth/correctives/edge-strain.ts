/** The pull of the cloth's own edges on the control points. Links between points are too coarse to feel a short edge. */
import { edgeLength } from '../../core/geometry/topology'
import type { ControlPoints } from './control-points'
import type { PosedCloth } from './posed-cloth'
import type { WornCloth } from './worn-cloth'

/** An edge may stretch to this ratio, and by this share of what plain skinning stretches it beyond that. */
const STRAIN = { free: 1.25, share: 0.6 }
/** The shapes may change an edge, as a vector, by this share of its length. More than that folds the cloth. */
const DISTORTION = 0.25
const STIFFNESS = { stretch: 30, distortion: 30 }
/** Stretch is a ratio, so an edge counts for more the shorter it is than this many metres, down to the shortest. */
const EDGE = { typical: 0.025, shortest: 0.01 }

export class EdgeStrain {
  /** For each point: the pull on its offset, and how fast that pull falls as the point follows it. */
  readonly pulls: Float32Array
  readonly stiffnesses: Float32Array
  private readonly restLengths: Float32Array
  private readonly way = new Float64Array(3)
  private readonly slopes: Float32Array

  constructor(
    private readonly cloth: WornCloth,
    private readonly points: ControlPoints,
    private readonly posed: PosedCloth,
  ) {
    const { edges } = cloth.graph
    this.restLengths = new Float32Array(edges.length / 2).map((_, edge) =>
      edgeLength(cloth.mesh.positions, edges, edge),
    )
    this.pulls = new Float32Array(points.vertices.length * 3)
    this.slopes = new Float32Array(this.pulls.length)
    this.stiffnesses = new Float32Array(points.vertices.length)
  }

  /** Takes the posed cloth as it now is. */
  find(): void {
    const { way } = this
    const { edges } = this.cloth.graph
    const { positions, skinned } = this.posed
    this.pulls.fill(0)
    this.stiffnesses.fill(0)
    for (let edge = 0; edge < this.restLengths.length; edge++) {
      const rest = this.restLengths[edge]
      const a = edges[edge * 2]
      const b = edges[edge * 2 + 1]
      const stiffness = (EDGE.typical / Math.max(EDGE.shortest, rest)) ** 2
      let length = 0
      for (let axis = 0; axis < 3; axis++) {
        way[axis] = positions[a * 3 + axis] - positions[b * 3 + axis]
        length += way[axis] * way[axis]
      }
      const free = rest * STRAIN.free
      if (length > free * free) {
        const most = free + STRAIN.share * Math.max(0, edgeLength(skinned, edges, edge) - free)
        this.shorten(a, b, Math.sqrt(length), most, STIFFNESS.stretch * stiffness)
      }
      let change = 0
      for (let axis = 0; axis < 3; axis++) {
        way[axis] -= skinned[a * 3 + axis] - skinned[b * 3 + axis]
        change += way[axis] * way[axis]
      }
      if (change > (DISTORTION * rest) ** 2)
        this.shorten(a, b, Math.sqrt(change), DISTORTION * rest, STIFFNESS.distortion * stiffness)
    }
  }

  /** Pulls so that `way`, a vector from `b` to `a` of this `length`, is at most `most` long. */
  private shorten(a: number, b: number, length: number, most: number, stiffness: number): void {
    if (length <= most) return
    const { slopes, pulls, stiffnesses, way } = this
    const { turns } = this.posed
    const { starts, columns, values } = this.points.shares
    const excess = length - most
    const x = way[0] / length
    const y = way[1] / length
    const z = way[2] / length
    for (let end = 0, vertex = a; end < 2; end++, vertex = b) {
      for (let axis = 0, t = vertex * 9; axis < 3; axis++, t += 3) {
        const slope = (1 - 2 * end) * (turns[t] * x + turns[t + 1] * y + turns[t + 2] * z)
        for (let i = starts[vertex]; i < starts[vertex + 1]; i++) slopes[columns[i] * 3 + axis] += values[i] * slope
      }
    }
    for (let end = 0, vertex = a; end < 2; end++, vertex = b) {
      for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
        for (let at = columns[i] * 3; at < columns[i] * 3 + 3; at++) {
          pulls[at] -= stiffness * excess * slopes[at]
          // About this many points answer the same edge at once.
          stiffnesses[columns[i]] += 4 * stiffness * slopes[at] ** 2
          slopes[at] = 0
        }
      }
    }
  }
}
