/** One pose's constraints on the cloth, pulled back through its skinning to the control points' offsets at rest. */
import { type Ask, KINDS, LIMB, OTHER_LIMB } from '../contact/ask'
import type { PosedCloth } from '../contact/posed-cloth'
import type { ControlPoints } from './control-points'

/**
 * Each constraint asks that a blend of the points' offsets reach at least `bound` metres along a direction. The blend of
 * constraint `i` is `points` and `shares` from `starts[i]` up to `starts[i + 1]`.
 */
export interface PointConstraints {
  starts: Uint32Array
  points: Uint16Array
  shares: Float32Array
  /** `NUMBERS` values for each constraint: its direction, its bound and its weight. */
  numbers: Float32Array
}
export const NUMBERS = 5

/** Limbs whose normals differ by more than this cosine get a constraint each. */
const SAME_LIMB_COSINE = 0.7
/** No constraint asks for more metres than this, since the skin is flat only nearby. */
const MOST_MOVE = 0.03
/** A constraint is left out if it has this many metres to spare, both with the shapes and without them. */
const SPARE = 0.005

const KEPT = 7

/** The cloth round each control point keeps only its tightest constraint of each kind. */
export class ConstraintPacker {
  /**
   * For each point and kind, the tightest constraint so far: its lack, its vertices, and its `KEPT` shares, weight and
   * direction.
   */
  private readonly lacks: Float32Array
  private readonly vertices: Int32Array
  private readonly kept: Float32Array
  private readonly row: Float64Array
  private readonly touched: number[] = []
  private readonly packed: PointConstraints

  constructor(
    private readonly points: ControlPoints,
    private readonly posed: PosedCloth,
  ) {
    const count = points.vertices.length * KINDS
    this.lacks = new Float32Array(count).fill(-Infinity)
    this.vertices = new Int32Array(count * 3)
    this.kept = new Float32Array(count * KEPT)
    this.row = new Float64Array(points.vertices.length)
    const terms = count * 3 * points.mostShares
    this.packed = {
      starts: new Uint32Array(count + 1),
      points: new Uint16Array(terms),
      shares: new Float32Array(terms),
      numbers: new Float32Array(count * NUMBERS),
    }
  }

  readonly add = (ask: Ask): void => {
    const { starts, columns } = this.points.shares
    const { vertices, shares, direction } = ask
    let vertex = -1
    for (let corner = 0, most = 0; corner < 3; corner++) {
      if (!(Math.abs(shares[corner]) > most && starts[vertices[corner] + 1] > starts[vertices[corner]])) continue
      most = Math.abs(shares[corner])
      vertex = vertices[corner]
    }
    if (vertex < 0) return
    const { lacks, kept } = this
    let slot = columns[starts[vertex]] * KINDS + ask.kind
    if (ask.kind === LIMB && lacks[slot] > -Infinity) {
      const at = slot * KEPT + 4
      if (kept[at] * direction[0] + kept[at + 1] * direction[1] + kept[at + 2] * direction[2] < SAME_LIMB_COSINE)
        slot += OTHER_LIMB - LIMB
    }
    if (lacks[slot] >= ask.lack) return
    lacks[slot] = ask.lack
    kept[slot * KEPT + 3] = ask.weight
    for (let i = 0; i < 3; i++) {
      this.vertices[slot * 3 + i] = vertices[i]
      kept[slot * KEPT + i] = shares[i]
      kept[slot * KEPT + 4 + i] = direction[i]
    }
  }

  /** Gives what has been added since the last call. `offsets` are those that the cloth was posed with. */
  takeAll(offsets: Float32Array): PointConstraints {
    let count = 0
    for (let slot = 0; slot < this.lacks.length; slot++)
      if (this.lacks[slot] > -Infinity && this.pack(slot, offsets, count)) count++
    this.lacks.fill(-Infinity)
    const { starts, points, shares, numbers } = this.packed
    return {
      starts: starts.slice(0, count + 1),
      points: points.slice(0, starts[count]),
      shares: shares.slice(0, starts[count]),
      numbers: numbers.slice(0, count * NUMBERS),
    }
  }

  private pack(slot: number, offsets: Float32Array, index: number): boolean {
    const { row, touched, packed, kept } = this
    const lack = this.lacks[slot]
    const dx = kept[slot * KEPT + 4]
    const dy = kept[slot * KEPT + 5]
    const dz = kept[slot * KEPT + 6]
    const { starts, columns, values } = this.points.shares
    const { turns } = this.posed
    let x = 0
    let y = 0
    let z = 0
    let total = 0
    for (let corner = 0; corner < 3; corner++) {
      const share = kept[slot * KEPT + corner]
      if (share === 0) continue
      const vertex = this.vertices[slot * 3 + corner]
      const size = Math.abs(share)
      const t = vertex * 9
      x += size * (turns[t] * dx + turns[t + 1] * dy + turns[t + 2] * dz)
      y += size * (turns[t + 3] * dx + turns[t + 4] * dy + turns[t + 5] * dz)
      z += size * (turns[t + 6] * dx + turns[t + 7] * dy + turns[t + 8] * dz)
      total += size
      for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
        if (row[columns[i]] === 0) touched.push(columns[i])
        row[columns[i]] += share * values[i]
      }
    }
    x /= total
    y /= total
    z /= total
    let reached = 0
    let term = packed.starts[index]
    for (let point = touched.pop(); point !== undefined; point = touched.pop(), term++) {
      reached += row[point] * (x * offsets[point * 3] + y * offsets[point * 3 + 1] + z * offsets[point * 3 + 2])
      packed.points[term] = point
      packed.shares[term] = row[point]
      row[point] = 0
    }
    if (lack + Math.max(0, reached) < -SPARE) return false
    packed.starts[index + 1] = term
    const at = index * NUMBERS
    packed.numbers[at] = x
    packed.numbers[at + 1] = y
    packed.numbers[at + 2] = z
    packed.numbers[at + 3] = reached + Math.min(MOST_MOVE, lack)
    packed.numbers[at + 4] = kept[slot * KEPT + 3]
    return true
  }
}
