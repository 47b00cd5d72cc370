/**
 * Minimises unmet constraints, squared, plus the size and roughness of the changes, a vertex at a time. A step moves the
 * rest position, then passes weight from one bone to another, which keeps weights positive and summing to one.
 */
import type { ClothGraph } from '../skin/cloth-graph'
import type { WeightField } from '../skin/weight-field'
import { type LinearModel, SLOTS, TERM } from './linear-model'

/**
 * The costs of a millimetre of shift, and of a millimetre's difference between neighbours. A constraint missed by a
 * millimetre costs 1.
 */
const SHIFT_COST = 0.02
const SHIFT_ROUGHNESS = 0.15
/** The corresponding costs of a whole unit of weight. */
const WEIGHT_COST = 15
const WEIGHT_ROUGHNESS = 500
/** A weight changes by at most this much in a round, since the linear model holds only near where it was made. */
const MAX_WEIGHT_STEP = 0.05
const MAX_SHIFT_STEP_MM = 1.5

export class LinearSolver {
  /** Each vertex's whole shift, in millimetres. */
  readonly totalShifts: Float32Array
  /**
   * This round's changes to shifts and weights. Only they are costed: a constraint that has been met drops out of the next
   * round's list, and a cost on the whole change would pull its cloth back into the body.
   */
  private readonly shifts: Float32Array
  private readonly changes: Float32Array
  private readonly slopes = new Float64Array(SLOTS)

  constructor(
    private readonly field: WeightField,
    private readonly graph: ClothGraph,
    private readonly maxShiftMm: number,
    /** 1 for each vertex that may move but must keep its weights. */
    private readonly keepsWeights: Uint8Array,
  ) {
    this.totalShifts = new Float32Array(field.count * 3)
    this.shifts = new Float32Array(field.count * 3)
    this.changes = new Float32Array(field.values.length)
  }

  solve(model: LinearModel, isLocked: Uint8Array, passes: number): void {
    const { field } = this
    this.shifts.fill(0)
    this.changes.fill(0)
    for (let pass = 0; pass < passes; pass++) {
      for (let step = 0; step < field.count; step++) {
        const vertex = pass % 2 === 0 ? step : field.count - 1 - step
        if (isLocked[vertex]) continue
        if (!this.keepsWeights[vertex]) this.passWeight(model, vertex)
        this.shift(model, vertex)
      }
    }
  }

  private shift({ starts, terms, constraintOfTerm, slacks, weights }: LinearModel, vertex: number): void {
    const { shifts, totalShifts, graph } = this
    const x = shifts[vertex * 3]
    const y = shifts[vertex * 3 + 1]
    const z = shifts[vertex * 3 + 2]
    let curvature = SHIFT_COST
    let slopeX = SHIFT_COST * x
    let slopeY = SHIFT_COST * y
    let slopeZ = SHIFT_COST * z
    for (let link = graph.starts[vertex]; link < graph.starts[vertex + 1]; link++) {
      const strength = graph.strengths[link] * SHIFT_ROUGHNESS
      const other = graph.neighbours[link] * 3
      curvature += strength
      slopeX += strength * (x - shifts[other])
      slopeY += strength * (y - shifts[other + 1])
      slopeZ += strength * (z - shifts[other + 2])
    }
    for (let term = starts[vertex]; term < starts[vertex + 1]; term++) {
      const constraint = constraintOfTerm[term]
      if (slacks[constraint] >= 0) continue
      const t = term * TERM
      const pull = weights[constraint] * slacks[constraint]
      curvature +=
        weights[constraint] * (terms[t] * terms[t] + terms[t + 1] * terms[t + 1] + terms[t + 2] * terms[t + 2])
      slopeX += pull * terms[t]
      slopeY += pull * terms[t + 1]
      slopeZ += pull * terms[t + 2]
    }
    const slope = Math.sqrt(slopeX * slopeX + slopeY * slopeY + slopeZ * slopeZ)
    if (slope < curvature * 1e-3) return
    const step = Math.min(1 / curvature, MAX_SHIFT_STEP_MM / slope)
    const totalX = totalShifts[vertex * 3] - slopeX * step
    const totalY = totalShifts[vertex * 3 + 1] - slopeY * step
    const totalZ = totalShifts[vertex * 3 + 2] - slopeZ * step
    const scale = Math.min(1, this.maxShiftMm / (Math.sqrt(totalX * totalX + totalY * totalY + totalZ * totalZ) + 1e-9))
    const dx = totalX * scale - totalShifts[vertex * 3]
    const dy = totalY * scale - totalShifts[vertex * 3 + 1]
    const dz = totalZ * scale - totalShifts[vertex * 3 + 2]
    totalShifts[vertex * 3] += dx
    totalShifts[vertex * 3 + 1] += dy
    totalShifts[vertex * 3 + 2] += dz
    shifts[vertex * 3] += dx
    shifts[vertex * 3 + 1] += dy
    shifts[vertex * 3 + 2] += dz
    for (let term = starts[vertex]; term < starts[vertex + 1]; term++) {
      slacks[constraintOfTerm[term]] +=
        terms[term * TERM] * dx + terms[term * TERM + 1] * dy + terms[term * TERM + 2] * dz
    }
  }

  private passWeight(model: LinearModel, vertex: number): void {
    const { slots, starts, terms, constraintOfTerm, slacks, weights } = model
    const { slopes, changes } = this
    const { values } = this.field
    const row = vertex * this.field.bones.length
    let curvature = 2 * this.findSlopes(model, vertex)
    let taker = 0
    let giver = -1
    for (let slot = 0; slot < SLOTS && slots[vertex * SLOTS + slot] >= 0; slot++) {
      if (slopes[slot] < slopes[taker]) taker = slot
      if (values[row + slots[vertex * SLOTS + slot]] > 0 && (giver < 0 || slopes[slot] > slopes[giver])) giver = slot
    }
    if (giver < 0 || slopes[giver] - slopes[taker] < curvature * 1e-5) return
    for (let term = starts[vertex]; term < starts[vertex + 1]; term++) {
      const constraint = constraintOfTerm[term]
      if (slacks[constraint] < 0)
        curvature += weights[constraint] * (terms[term * TERM + 3 + taker] - terms[term * TERM + 3 + giver]) ** 2
    }
    const from = row + slots[vertex * SLOTS + giver]
    const to = row + slots[vertex * SLOTS + taker]
    const amount = Math.min((slopes[giver] - slopes[taker]) / curvature, values[from], MAX_WEIGHT_STEP)
    values[from] -= amount
    values[to] += amount
    changes[from] -= amount
    changes[to] += amount
    for (let term = starts[vertex]; term < starts[vertex + 1]; term++) {
      slacks[constraintOfTerm[term]] += amount * (terms[term * TERM + 3 + taker] - terms[term * TERM + 3 + giver])
    }
  }

  /** Fills `slopes` with the cost's slope for each slot's weight. Returns the curvature that the regularisers give. */
  private findSlopes({ slots, starts, terms, constraintOfTerm, slacks, weights }: LinearModel, vertex: number): number {
    const { slopes, changes, graph } = this
    const width = this.field.bones.length
    let curvature = WEIGHT_COST
    for (let slot = 0; slot < SLOTS; slot++) {
      const column = slots[vertex * SLOTS + slot]
      if (column < 0) break
      let pull = 0
      curvature = WEIGHT_COST
      for (let link = graph.starts[vertex]; link < graph.starts[vertex + 1]; link++) {
        const strength = graph.strengths[link] * WEIGHT_ROUGHNESS
        curvature += strength
        pull += strength * changes[graph.neighbours[link] * width + column]
      }
      slopes[slot] = curvature * changes[vertex * width + column] - pull
    }
    for (let term = starts[vertex]; term < starts[vertex + 1]; term++) {
      const constraint = constraintOfTerm[term]
      if (slacks[constraint] >= 0) continue
      const pull = weights[constraint] * slacks[constraint]
      for (let slot = 0; slot < SLOTS; slot++) slopes[slot] += pull * terms[term * TERM + 3 + slot]
    }
    return curvature
  }
}
