import type { Mesh } from '../../../shared/model'
import { edgeLinksOf, nextCorner } from './edge-links'
import { piecesOf } from './topology'

/**
 * The mesh's boundary as directed edges (two vertices each), one array for each connected rim. An edge that faces use
 * equally often in both directions is not boundary; one that they use unequally appears once for each surplus use.
 */
export function rimsOf(mesh: Mesh): Uint32Array[] {
  const vertexCount = mesh.positions.length / 3
  const edges: number[] = []
  for (const [key, surplus] of surplusUses(mesh)) {
    const [lower, higher] = [Math.floor(key / vertexCount), key % vertexCount]
    for (let use = 0; use < surplus; use++) edges.push(lower, higher)
    for (let use = 0; use > surplus; use--) edges.push(higher, lower)
  }
  const { count, ofVertex } = piecesOf(Uint32Array.from(edges), vertexCount, 2)
  const rims = Array.from({ length: count }, (): number[] => [])
  for (let i = 0; i < edges.length; i += 2) rims[ofVertex[edges[i]]].push(edges[i], edges[i + 1])
  return rims.map((rim) => Uint32Array.from(rim))
}

/** For each edge that is not used once each way: how many more faces run up it, from its lower vertex, than down. */
function surplusUses(mesh: Mesh): Map<number, number> {
  const { positions, indices } = mesh
  const across = edgeLinksOf(mesh)
  const surplus = new Map<number, number>()
  for (let corner = 0; corner < indices.length; corner++) {
    const from = indices[corner]
    if (across[corner] >= 0 && indices[across[corner]] !== from) continue
    const to = indices[nextCorner(corner)]
    const key = Math.min(from, to) * (positions.length / 3) + Math.max(from, to)
    surplus.set(key, (surplus.get(key) ?? 0) + Math.sign(to - from))
  }
  return surplus
}
