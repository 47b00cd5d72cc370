/** Figures that describe the cloth itself: how far it stretches, and how far it stands from the skin. */
import quickselect from 'quickselect'
import type { Mesh } from '../../../shared/model'
import { sampleByArea } from '../../core/geometry/area-sample'
import type { Solid } from '../../core/geometry/solid'
import { adjacencyOf, edgeLength, edgesOf } from '../../core/geometry/topology'

/** Gives the 99th percentile of posed over rest edge length, for any pose of a mesh. */
export function stretchMeter(rest: Mesh): (posed: Float32Array) => number {
  const edges = edgesOf(adjacencyOf(rest))
  const restLengths = new Float64Array(edges.length / 2).map((_, edge) => edgeLength(rest.positions, edges, edge))
  const ratios = Array.from(restLengths)
  const rank = Math.floor((ratios.length - 1) * 0.99)
  return (posed) => {
    for (let edge = 0; edge < ratios.length; edge++) {
      ratios[edge] = restLengths[edge] > 0 ? edgeLength(posed, edges, edge) / restLengths[edge] : 1
    }
    quickselect(ratios, rank)
    return ratios[rank]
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
