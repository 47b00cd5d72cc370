/**
 * Moves strands away from the hips. The skin there stretches by half when a leg moves, and a strand does not, so it
 * needs room.
 */
import type { Mesh } from '../../../shared/model'
import type { Bvh } from '../../core/geometry/bvh'
import { pointAt } from '../../core/geometry/mesh'
import { SurfacePoint } from '../../core/geometry/triangle'
import type { FreeCloth } from './free-cloth'

/** Lengths are metres on an adult. Strands keep this gap from the hips, and reach it this far below their tops. */
const GAP = 0.035
const NECK = 0.1
/** The hips reach this far below the line. */
const DEPTH = 0.12

/** The cloth's positions, with each strand moved out from the body's axis by what it lacks. Its top does not move. */
export function standOff({ positions }: Mesh, { strands, centre, line, size }: FreeCloth, skin: Bvh): Float32Array {
  const moved = positions.slice()
  const hit = new SurfacePoint()
  for (const vertices of strands) {
    const top = vertices.reduce((most, vertex) => Math.max(most, positions[vertex * 3 + 2]), -Infinity)
    let gap = GAP * size
    for (const vertex of vertices) {
      const point = pointAt(positions, vertex)
      const isOnHips = point[2] < top - 0.5 * NECK * size && point[2] > line - DEPTH * size
      if (isOnHips && skin.closest(...point, gap, hit)) gap = hit.distance
    }
    for (const vertex of vertices) {
      const [x, y, z] = pointAt(positions, vertex)
      const distance = (GAP * size - gap) * (1 - Math.max(0, 1 - (top - z) / (NECK * size)) ** 2)
      const share = distance / Math.hypot(x - centre[0], y - centre[1])
      moved[vertex * 3] += share * (x - centre[0])
      moved[vertex * 3 + 1] += share * (y - centre[1])
    }
  }
  return moved
}
