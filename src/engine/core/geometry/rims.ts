import type { Mesh } from '../../../shared/model'
import { adjacencyOf, piecesOf } from './topology'

/**
 * The mesh's boundary as directed edges (two vertices each), one array for each connected rim. An edge that faces use
 * equally often in both directions is not boundary; one that they use unequally appears once for each surplus use.
 */
export function rimsOf(mesh: Mesh): Uint32Array[] {
  const { indices } = mesh
  const { starts, neighbours } = adjacencyOf(mesh)
  const surplus = new Int32Array(neighbours.length)
  for (let corner = 0; corner < indices.length; corner++) {
    const from = indices[corner]
    const to = indices[corner % 3 === 2 ? corner - 2 : corner + 1]
    if (from === to) continue
    let slot = starts[Math.min(from, to)]
    while (neighbours[slot] !== Math.max(from, to)) slot++
    surplus[slot] += from < to ? 1 : -1
  }
  const edges: number[] = []
  for (let vertex = 0; vertex + 1 < starts.length; vertex++) {
    for (let slot = starts[vertex]; slot < starts[vertex + 1]; slot++) {
      for (let use = 0; use < surplus[slot]; use++) edges.push(vertex, neighbours[slot])
      for (let use = 0; use > surplus[slot]; use--) edges.push(neighbours[slot], vertex)
    }
  }
  const { count, ofVertex } = piecesOf(Uint32Array.from(edges), starts.length - 1, 2)
  const rims = Array.from({ length: count }, (): number[] => [])
  for (let i = 0; i < edges.length; i += 2) rims[ofVertex[edges[i]]].push(edges[i], edges[i + 1])
  return rims.map((rim) => Uint32Array.from(rim))
}
