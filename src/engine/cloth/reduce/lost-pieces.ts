import type { Bvh } from '../../core/geometry/bvh'
import { SurfacePoint } from '../../core/geometry/triangle'
import type { Facts } from './facts'

/**
 * For each piece of the source that has no vertex left, such as a bead or a strand: how far its farthest vertex is from
 * the result, in metres. A piece whose faces all have a group in `spare` was dropped on purpose, and does not count.
 */
export function lostPieces(facts: Facts, keptVertices: Uint32Array, result: Bvh, spare?: Int32Array): number[] {
  const { positions, indices, pieceOfVertex, pieceAreas } = facts
  if (pieceAreas.length < 2) return []
  const isLost = new Uint8Array(pieceAreas.length)
  for (let face = 0; face * 3 < indices.length; face++)
    if (!spare || spare[face] < 0) isLost[pieceOfVertex[indices[face * 3]]] = 1
  for (const vertex of keptVertices) isLost[pieceOfVertex[vertex]] = 0
  const distances = new Map<number, number>()
  const hit = new SurfacePoint()
  for (let vertex = 0; vertex < pieceOfVertex.length; vertex++) {
    const piece = pieceOfVertex[vertex]
    if (!isLost[piece]) continue
    result.closest(positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2], Infinity, hit)
    distances.set(piece, Math.max(distances.get(piece) ?? 0, hit.distance))
  }
  return [...distances.values()]
}
