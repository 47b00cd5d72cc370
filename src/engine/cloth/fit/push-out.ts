import { vec3 } from 'gl-matrix'
import type { Mesh } from '../../../shared/model'
import { ClearanceScan, type NearPoint } from '../../core/geometry/clearance-scan'
import { mergeMeshes, pointAt } from '../../core/geometry/mesh'
import type { Solid } from '../../core/geometry/solid'
import { InnerClearance, LAYER_REACH, type Push } from './inner-clearance'
import { spreadPushes } from './spread-pushes'

/** Lattice cells in metres, coarse to fine. Each takes the pushes that are at least `1 / CELL_PER_PUSH` of it. */
const CELLS = [0.064, 0.064, 0.032, 0.032, 0.016, 0.016, 0.008]
const CELL_PER_PUSH = 8
/** Coarse cells need no more vertices than this to see the shape of a fault. */
const GLANCE_VERTICES = 6000
/** Last, vertices move alone. The share of the offset falls, for crevices that are too narrow to give all of it. */
const DIRECT_SHARES = [1, 1, 0.5, 0.25, 0.25, 0.25, 0.25, 0.25]
/** Cloth this near to its offset is left where it is. */
const TOLERANCE = 0.0002
/** A face is edge-on to the skin if the cosine between its normal and the skin's is under this. */
const EDGE_ON = 0.5

/** Moves cloth, in place, until its vertices and faces clear the body and any inner cloth. */
export class PushOut {
  private readonly scan: ClearanceScan
  private readonly isMovable: Uint8Array
  private readonly pushes: Float32Array
  private readonly inner?: InnerClearance

  /** `offsets` is the gap in metres that each vertex needs; one with -Infinity stays where it is. */
  constructor(
    private readonly cloth: Mesh,
    private readonly offsets: Float32Array,
    body: Solid,
    inner: Mesh[] = [],
  ) {
    this.scan = new ClearanceScan(cloth, body, { outsideOnly: true, sharpestRadius: 0.015 })
    this.isMovable = new Uint8Array(offsets.length)
    for (let vertex = 0; vertex < offsets.length; vertex++) this.isMovable[vertex] = +(offsets[vertex] >= 0)
    this.pushes = new Float32Array(cloth.positions.length)
    if (inner.length > 0) this.inner = new InnerClearance(cloth, this.isMovable, mergeMeshes(inner), body)
  }

  run(): void {
    const stride = Math.floor(this.offsets.length / GLANCE_VERTICES) | 1
    let pushed: number[] | undefined
    for (const cell of CELLS) {
      pushed ??= this.findPushes(1, cell > 0.02 ? stride : 1)
      const sources = pushed.filter((vertex) => this.pushLength(vertex) * CELL_PER_PUSH >= cell)
      if (sources.length > 0) spreadPushes(this.cloth.positions, this.pushes, sources, cell, this.isMovable)
      if (sources.length > 0 || stride > 1) pushed = undefined
    }
    for (const share of DIRECT_SHARES) {
      pushed ??= this.findPushes(share, 1)
      if (pushed.length === 0) return
      for (const vertex of pushed) {
        for (let i = vertex * 3; i < vertex * 3 + 3; i++) this.cloth.positions[i] += this.pushes[i]
      }
      pushed = undefined
    }
  }

  /** Fills `pushes` and returns the vertices that have one. */
  private findPushes(share: number, stride: number): number[] {
    const { offsets, pushes, inner } = this
    const within = new Float32Array(offsets.length)
    for (let vertex = 0; vertex < offsets.length; vertex++) {
      within[vertex] = offsets[vertex] * share + (inner ? LAYER_REACH : -TOLERANCE)
    }
    const pushed: number[] = []
    const isPushed = new Uint8Array(offsets.length)
    const push: Push = (vertex, away, amount) => {
      if (!isPushed[vertex]) {
        isPushed[vertex] = 1
        pushed.push(vertex)
        pushes[vertex * 3] = pushes[vertex * 3 + 1] = pushes[vertex * 3 + 2] = 0
      }
      const met = pushes[vertex * 3] * away[0] + pushes[vertex * 3 + 1] * away[1] + pushes[vertex * 3 + 2] * away[2]
      // A push against an earlier one is a crevice; meeting both in full would fling the vertex out sideways.
      const more = amount - Math.max(met, 0)
      if (more > 0) for (let axis = 0; axis < 3; axis++) pushes[vertex * 3 + axis] += away[axis] * more
    }
    const visit = (point: NearPoint): boolean => {
      if (isOnCap(this.cloth.positions, point)) return false
      const offset = Math.min(offsets[point.a], offsets[point.b], offsets[point.c]) * share
      const amount = Math.max(offset - point.clearance, inner?.toClear(point, share) ?? 0)
      if (amount <= TOLERANCE) return true
      push(point.a, point.away, amount)
      push(point.b, point.away, amount)
      push(point.c, point.away, amount)
      return true
    }
    if (stride > 1) this.scan.glance(within, stride, visit)
    else this.scan.scan(within, visit)
    inner?.clearPeaks(share, TOLERANCE, push)
    return pushed
  }

  private pushLength(vertex: number): number {
    const { pushes } = this
    return Math.sqrt(pushes[vertex * 3] ** 2 + pushes[vertex * 3 + 1] ** 2 + pushes[vertex * 3 + 2] ** 2)
  }
}

/**
 * Whether a point in the body is on a face that lies across a limb, as one that closes the top of a boot does.
 * No push clears such a face: its corners would be flung farther out in every round.
 */
function isOnCap(positions: Float32Array, { a, b, c, clearance, away }: NearPoint): boolean {
  if (a === b || clearance >= 0) return false
  const [first, second] = [b, c].map((corner) =>
    vec3.subtract([0, 0, 0], pointAt(positions, corner), pointAt(positions, a)),
  )
  const normal = vec3.cross([0, 0, 0], first, second)
  return Math.abs(vec3.dot(normal, away)) < EDGE_ON * vec3.length(normal)
}
