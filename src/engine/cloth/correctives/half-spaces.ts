/** One pose's contact constraints, pulled back to the rest pose as half-spaces that the control points must move into. */
import type { ControlPoints } from './control-points'
import type { PosedCloth } from './posed-cloth'

/** A point keeps this many half-spaces. Each is a unit normal, then the least move along it in metres. */
export const PLANES = 3
const SAME_PLANE_COSINE = 0.7
/** A vertex constrains the points that have this much of its largest share. */
const LEAST_SHARE = 0.5
/** No step asks for more metres than this, since the skin is flat only nearby. */
const MOST_MOVE = 0.025

export class HalfSpaces {
  readonly planes: Float32Array
  readonly counts: Uint8Array
  /** Marks the points whose cloth is nearer the skin than can be tolerated. */
  readonly isFaulty: Uint8Array

  constructor(
    private readonly points: ControlPoints,
    private readonly posed: PosedCloth,
  ) {
    this.counts = new Uint8Array(points.vertices.length)
    this.isFaulty = new Uint8Array(points.vertices.length)
    this.planes = new Float32Array(points.vertices.length * PLANES * 4)
  }

  clear(): void {
    this.counts.fill(0)
    this.isFaulty.fill(0)
  }

  /** `ask` is a unit direction in the pose, then the metres that the vertex must move along it, negative if it has room. */
  add(vertex: number, ask: Float64Array, isFault: boolean): void {
    const { planes, counts } = this
    const { turns } = this.posed
    const { starts, columns, values } = this.points.shares
    const t = vertex * 9
    let x = turns[t] * ask[0] + turns[t + 1] * ask[1] + turns[t + 2] * ask[2]
    let y = turns[t + 3] * ask[0] + turns[t + 4] * ask[1] + turns[t + 5] * ask[2]
    let z = turns[t + 6] * ask[0] + turns[t + 7] * ask[1] + turns[t + 8] * ask[2]
    const scale = 1 / (Math.sqrt(x * x + y * y + z * z) + 1e-9)
    x *= scale
    y *= scale
    z *= scale
    const move = Math.min(MOST_MOVE, ask[3])
    for (let i = starts[vertex]; i < starts[vertex + 1] && values[i] >= LEAST_SHARE * values[starts[vertex]]; i++) {
      const point = columns[i]
      if (isFault) this.isFaulty[point] = 1
      let at = point * PLANES * 4
      const end = at + counts[point] * 4
      while (at < end && planes[at] * x + planes[at + 1] * y + planes[at + 2] * z < SAME_PLANE_COSINE) at += 4
      if (at === end && counts[point] < PLANES) counts[point]++
      else {
        if (at === end) at -= 4
        if (planes[at + 3] >= move) continue
      }
      planes[at] = x
      planes[at + 1] = y
      planes[at + 2] = z
      planes[at + 3] = move
    }
  }
}
