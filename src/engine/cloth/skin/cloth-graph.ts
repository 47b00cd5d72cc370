import type { Mesh } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { adjacencyOf, distanceBetween, edgeLength, edgesOf } from '../../core/geometry/topology'
import type { Matches } from './skin-match'

/**
 * Says which vertices should move alike, and how strongly. The neighbours of `v` are at `starts[v]` up to `starts[v +
 * 1]`.
 */
export interface ClothGraph {
  starts: Uint32Array
  neighbours: Uint32Array
  strengths: Float32Array
  /** The mesh's own edges, two vertices each. */
  edges: Uint32Array
  meanEdge: number
}

/** Cloth within this many metres over other cloth is tied to it. */
const TIE_REACH = 0.02
const TIE_SETBACK = 0.0003
const TIE_STRENGTH = 6
const SAME_SIDE_COSINE = 0.5
const STRONGEST_EDGE = 8

/**
 * Builds the graph from the mesh's edges, the short ones strongest, and from ties between cloth that lies one over the
 * other: shells, pleats and layers. Cloth on facing limbs, such as two socks that almost touch, is not tied.
 */
export function clothGraph(cloth: Mesh, matches: Matches): ClothGraph {
  const count = cloth.positions.length / 3
  const edges = edgesOf(adjacencyOf(cloth))
  const lengths = new Float32Array(edges.length / 2).map((_, edge) => edgeLength(cloth.positions, edges, edge))
  const meanEdge = lengths.reduce((sum, length) => sum + length, 0) / lengths.length
  const pairs = [...edges, ...findTies(cloth, matches)]
  const starts = new Uint32Array(count + 1)
  for (const vertex of pairs) starts[vertex]++
  for (let vertex = 1; vertex <= count; vertex++) starts[vertex] += starts[vertex - 1]
  const neighbours = new Uint32Array(pairs.length)
  const strengths = new Float32Array(pairs.length)
  for (let end = 0; end < pairs.length; end++) {
    const slot = --starts[pairs[end]]
    neighbours[slot] = pairs[end ^ 1]
    strengths[slot] = end < edges.length ? Math.min(STRONGEST_EDGE, meanEdge / lengths[end >> 1]) : TIE_STRENGTH
  }
  return { starts, neighbours, strengths, edges, meanEdge }
}

function findTies(cloth: Mesh, { away, isFacing }: Matches): number[] {
  const { positions, indices } = cloth
  const bvh = new Bvh(cloth)
  const ties: number[] = []
  for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
    if (!isFacing[vertex]) continue
    const dx = away[vertex * 3]
    const dy = away[vertex * 3 + 1]
    const dz = away[vertex * 3 + 2]
    const x = positions[vertex * 3] + dx * TIE_SETBACK
    const y = positions[vertex * 3 + 1] + dy * TIE_SETBACK
    const z = positions[vertex * 3 + 2] + dz * TIE_SETBACK
    if (bvh.raycast(x, y, z, dx, dy, dz, TIE_REACH) === Infinity) continue
    const [other] = indices
      .slice(bvh.rayFace * 3, bvh.rayFace * 3 + 3)
      .sort((a, b) => distanceBetween(positions, vertex, a) - distanceBetween(positions, vertex, b))
    const cosine = dx * away[other * 3] + dy * away[other * 3 + 1] + dz * away[other * 3 + 2]
    if (other !== vertex && isFacing[other] && cosine > SAME_SIDE_COSINE) ties.push(vertex, other)
  }
  return ties
}
