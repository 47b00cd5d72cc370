/** Figures that describe the cloth itself: how far it stretches, and how far it stands from the skin. */
import quickselect from 'quickselect'
import type { Mesh } from '../../../shared/model'
import { sampleByArea } from '../../core/geometry/area-sample'
import type { Solid } from '../../core/geometry/solid'
import { adjacencyOf, edgeLength, edgesOf } from '../../core/geometry/topology'

/** Gives the 99th percentile of posed over rest edge length, for any pose of a mesh. */
export function stretchMeter(rest: Mesh): (posed: Float32Array) => number {
  const edges = edgesOf(adjacencyOf(rest))
  const restSquares = new Float64Array(edges.length / 2)
  for (let edge = 0; edge < restSquares.length; edge++) restSquares[edge] = edgeLength(rest.positions, edges, edge) ** 2
  const kept = restSquares.length - Math.floor((restSquares.length - 1) * 0.99)
  // Squared ratios, negated. Whenever the list fills, all but the `kept` least are dropped.
  const least = new Float64Array(kept * 4)
  const select = (count: number): number => {
    quickselect(least as unknown as number[], kept - 1, 0, count - 1)
    return least[kept - 1]
  }
  return (posed) => {
    let count = 0
    let bar = 0.5
    for (let edge = 0; edge < restSquares.length; edge++) {
      const from = edges[edge * 2] * 3
      const to = edges[edge * 2 + 1] * 3
      const dx = posed[to] - posed[from]
      const dy = posed[to + 1] - posed[from + 1]
      const dz = posed[to + 2] - posed[from + 2]
      const negated = restSquares[edge] > 0 ? -(dx * dx + dy * dy + dz * dz) / restSquares[edge] : -1
      if (negated >= bar) continue
      least[count++] = negated
      if (count < least.length) continue
      bar = select(count)
      count = kept
    }
    return Math.sqrt(-select(count))
  }
}

/** Enough to fix a mean distance to about half a millimetre. */
const STAND_OFF_SAMPLES = 1500

/** The cloth's mean distance from the body by area, in metres. */
export function standOff(cloth: Mesh, areas: Float32Array, body: Solid): number {
  const { points, faces } = sampleByArea(cloth, areas, STAND_OFF_SAMPLES)
  let sum = 0
  for (let i = 0; i < points.length; i += 3) {
    body.bvh.closest(points[i], points[i + 1], points[i + 2], Infinity, body.hit)
    sum += body.hit.distance
  }
  return sum / Math.max(1, faces.length)
}
