import type { ClothGraph } from '../skin/cloth-graph'
import { rankHeaviest, type WeightField } from '../skin/weight-field'
import type { ConstraintList } from './constraints'

/** The number of bones that a vertex may use in one round: its own, and the likeliest new ones. */
export const SLOTS = 6
/** A term holds the constraint's change for a millimetre of shift on each axis, then for a whole weight in each slot. */
export const TERM = 3 + SLOTS

/** How each constraint's slack changes with each vertex's rest position and weights, listed by vertex. */
export interface LinearModel {
  /** For each vertex, `SLOTS` columns of the weight field, or -1. */
  slots: Int32Array
  /** The terms of vertex `v` are `starts[v]` up to `starts[v + 1]`. */
  starts: Uint32Array
  constraintOfTerm: Uint32Array
  terms: Float32Array
  slacks: Float32Array
  weights: Float32Array
}

/** Ranks a vertex's own bones first, then its neighbours' and those of the skin that it touches. */
export function chooseSlots(
  field: WeightField,
  graph: ClothGraph,
  constraints: ConstraintList,
  count: number,
  allows: (vertex: number, bone: number) => boolean,
): Int32Array {
  const { values, bones } = field
  const width = bones.length
  const scores = values.map((weight) => (weight > 0 ? 10 + weight : 0))
  for (let constraint = 0; constraint < constraints.count; constraint++) {
    const column = constraints.numbers[constraint * 8 + 6] < 0 ? bones.indexOf(constraints.ids[constraint * 5 + 1]) : -1
    for (let corner = 2; corner < 5 && column >= 0; corner++) {
      const entry = constraints.ids[constraint * 5 + corner] * width + column
      if (scores[entry] === 0) scores[entry] = 0.2
    }
  }
  const slots = new Int32Array(field.count * SLOTS).fill(-1)
  const columns = new Int32Array(count)
  const shares = new Float64Array(count)
  for (let vertex = 0; vertex < field.count; vertex++) {
    for (let link = graph.starts[vertex]; link < graph.starts[vertex + 1]; link++) {
      const other = graph.neighbours[link] * width
      for (let column = 0; column < width; column++) scores[vertex * width + column] += values[other + column] / 4
    }
    for (let column = 0; column < width; column++)
      if (!allows(vertex, bones[column])) scores[vertex * width + column] = 0
    rankHeaviest(scores, vertex * width, width, columns, shares)
    slots.set(columns, vertex * SLOTS)
  }
  return slots
}

/** Pulls each constraint back through the skinning matrices of its pose, to the rest positions and to the weights. */
export function linearise(
  constraints: ConstraintList,
  positions: Float32Array,
  field: WeightField,
  slots: Int32Array,
  poses: Float64Array[],
): LinearModel {
  const { ids, numbers } = constraints
  const starts = new Uint32Array(field.count + 1)
  for (let constraint = 0; constraint < constraints.count; constraint++) {
    for (let corner = 0; corner < 3; corner++)
      if (numbers[constraint * 8 + corner] !== 0) starts[ids[constraint * 5 + 2 + corner]]++
  }
  for (let vertex = 1; vertex <= field.count; vertex++) starts[vertex] += starts[vertex - 1]
  const model: LinearModel = {
    slots,
    starts,
    constraintOfTerm: new Uint32Array(starts[field.count]),
    terms: new Float32Array(starts[field.count] * TERM),
    slacks: new Float32Array(constraints.count),
    weights: new Float32Array(constraints.count),
  }
  for (let constraint = 0; constraint < constraints.count; constraint++) {
    model.slacks[constraint] = numbers[constraint * 8 + 6]
    model.weights[constraint] = numbers[constraint * 8 + 7]
    for (let corner = 0; corner < 3; corner++) {
      const share = numbers[constraint * 8 + corner]
      if (share === 0) continue
      const vertex = ids[constraint * 5 + 2 + corner]
      const term = --starts[vertex]
      model.constraintOfTerm[term] = constraint
      fillTerm(
        model,
        term * TERM,
        vertex,
        share,
        numbers,
        constraint * 8 + 3,
        positions,
        field,
        poses[ids[constraint * 5]],
      )
    }
  }
  return model
}

function fillTerm(
  { terms, slots }: LinearModel,
  term: number,
  vertex: number,
  share: number,
  numbers: Float32Array,
  direction: number,
  positions: Float32Array,
  { values, bones }: WeightField,
  matrices: Float64Array,
): void {
  const dx = numbers[direction] * share
  const dy = numbers[direction + 1] * share
  const dz = numbers[direction + 2] * share
  for (let slot = 0; slot < SLOTS; slot++) {
    const column = slots[vertex * SLOTS + slot]
    if (column < 0) break
    const m = bones[column] * 16
    const weight = values[vertex * bones.length + column]
    let reach = dx * matrices[m + 12] + dy * matrices[m + 13] + dz * matrices[m + 14]
    for (let axis = 0; axis < 3; axis++) {
      const along = dx * matrices[m + axis * 4] + dy * matrices[m + axis * 4 + 1] + dz * matrices[m + axis * 4 + 2]
      reach += along * positions[vertex * 3 + axis]
      terms[term + axis] += along * weight
    }
    terms[term + 3 + slot] = reach * 1000
  }
}
