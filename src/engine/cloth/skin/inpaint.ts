import type { ClothGraph } from './cloth-graph'
import type { WeightField } from './weight-field'

const PASSES = 40
/** Over-relaxation: a step this much longer than Gauss-Seidel's crosses a wide gap in far fewer passes. */
const OVERSHOOT = 1.6
/** Vertices held at least this firmly settle in the first few passes. */
const FIRM_HOLD = 1
const FIRM_PASSES = 6

/**
 * Makes the field as smooth over the graph as its holds allow, in place. `holds` says how firmly each vertex keeps
 * the weights that it has, against a mean edge's pull of 1: 0 is filled in from round about, and Infinity is fixed.
 */
export function inpaint(field: WeightField, graph: ClothGraph, holds: Float32Array): void {
  const targets = field.values.slice()
  const firmness = seedFromHeld(field, graph, holds)
  const sums = new Float64Array(field.bones.length)
  for (let pass = 0; pass < PASSES; pass++) {
    for (let vertex = 0; vertex < field.count; vertex++) {
      const hold = firmness[vertex]
      if (hold === Infinity || (hold >= FIRM_HOLD && pass >= FIRM_PASSES && pass < PASSES - 2)) continue
      relax(field.values, targets, graph, vertex, hold, hold < FIRM_HOLD && pass < PASSES - 4 ? OVERSHOOT : 1, sums)
    }
  }
}

function relax(
  values: Float32Array,
  targets: Float32Array,
  { starts, neighbours, strengths }: ClothGraph,
  vertex: number,
  hold: number,
  step: number,
  sums: Float64Array,
): void {
  const width = sums.length
  const row = vertex * width
  let total = hold
  for (let column = 0; column < width; column++) sums[column] = targets[row + column] * hold
  for (let link = starts[vertex]; link < starts[vertex + 1]; link++) {
    const strength = strengths[link]
    const other = neighbours[link] * width
    total += strength
    for (let column = 0; column < width; column++) sums[column] += values[other + column] * strength
  }
  if (total === 0) return
  for (let column = 0; column < width; column++) {
    values[row + column] += (sums[column] / total - values[row + column]) * step
  }
}

/** A piece with no held vertex keeps its own nearest-skin weights, with this weak hold. */
const FALLBACK_HOLD = 0.05

/** Starts each free vertex from the nearest held one along the cloth. Returns the holds to solve with. */
function seedFromHeld(field: WeightField, { starts, neighbours }: ClothGraph, holds: Float32Array): Float32Array {
  const width = field.bones.length
  const isReached = new Uint8Array(field.count)
  const queue: number[] = []
  for (let vertex = 0; vertex < field.count; vertex++) {
    if (holds[vertex] === 0) continue
    isReached[vertex] = 1
    queue.push(vertex)
  }
  for (const vertex of queue) {
    for (let link = starts[vertex]; link < starts[vertex + 1]; link++) {
      const other = neighbours[link]
      if (isReached[other]) continue
      isReached[other] = 1
      field.values.copyWithin(other * width, vertex * width, (vertex + 1) * width)
      queue.push(other)
    }
  }
  return holds.map((hold, vertex) => (isReached[vertex] ? hold : FALLBACK_HOLD))
}
