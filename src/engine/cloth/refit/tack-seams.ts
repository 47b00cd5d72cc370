import { vec3 } from 'gl-matrix'
import type { Mesh } from '../../../shared/model'
import { pointAt } from '../../core/geometry/mesh'
import { adjacencyOf, distanceBetween, edgeLength, edgesOf } from '../../core/geometry/topology'
import { nearestOnAxis } from './limb-axes'

const SEAM_GAP = 0.008
/** Every pair of open edges is looked at, and a mesh with more than this is scales or feathers, not panels. */
const MOST_OPEN_EDGES = 6000

/**
 * The mesh with a sliver of a face from each open edge to the ends of others that it touches. Panels that only look
 * sewn, as after a reduction, then stay together. `maySew` says whether two vertices can be on one seam.
 */
export function tackSeams(cloth: Mesh, size: number, maySew: (first: number, second: number) => boolean): Mesh {
  const { positions, indices } = cloth
  const edges = edgesOf(adjacencyOf(cloth), true)
  if (edges.length > MOST_OPEN_EDGES * 2) return cloth
  const rim = Uint32Array.from(new Set(edges))
  const gap = SEAM_GAP * size
  const tacks: number[] = []
  for (let edge = 0; edge * 2 < edges.length; edge++) {
    const [from, to] = [edges[edge * 2], edges[edge * 2 + 1]]
    const reach = edgeLength(positions, edges, edge) + gap
    for (const vertex of rim) {
      if (distanceBetween(positions, from, vertex) > reach || vertex === from || vertex === to) continue
      const point = pointAt(positions, vertex)
      const nearest = nearestOnAxis([pointAt(positions, from), pointAt(positions, to)], point)
      if (vec3.distance(nearest, point) < gap && maySew(from, vertex)) tacks.push(from, to, vertex)
    }
  }
  return { positions, indices: Uint32Array.from([...indices, ...tacks]) }
}
