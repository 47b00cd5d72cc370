/** Which face lies across each edge. A corner stands for the edge from its vertex to the face's next one. */
import type { Mesh } from '../../../shared/model'
import { lesserWhole } from './branchless'
import { countUpTo } from './join'

/** Marks an edge that no other face has. */
export const OPEN = -1
/** Marks an edge that three or more faces have. */
export const CROWDED = -2

export function nextCorner(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1
}

/**
 * Writes into `across`, for each of the given corners, the one other among them that has the same edge, or `OPEN` or
 * `CROWDED`. Other corners keep their value, so a small change to a large mesh is cheap to follow.
 */
export function linkEdges(indices: Uint32Array, vertexCount: number, corners: Uint32Array, across: Int32Array): void {
  // Edges are chained by their lower vertex; within a chain, the higher vertex tells them apart.
  const chains = new Int32Array(vertexCount).fill(-1)
  const following = new Int32Array(corners.length)
  chainEdges(indices, corners, chains, following)
  pairEdges(indices, corners, chains, following, across)
}

const known = new WeakMap<Uint32Array, Int32Array>()

/** The result of `linkEdges` for a whole mesh. It is cached by the index array, so that array must never change. */
export function edgeLinksOf({ positions, indices }: Mesh): Int32Array {
  const across = known.get(indices) ?? new Int32Array(indices.length)
  if (!known.has(indices)) linkEdges(indices, positions.length / 3, countUpTo(indices.length), across)
  known.set(indices, across)
  return across
}

function chainEdges(indices: Uint32Array, corners: Uint32Array, chains: Int32Array, following: Int32Array): void {
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i]
    const from = indices[corner]
    const to = indices[corner % 3 === 2 ? corner - 2 : corner + 1]
    const lower = lesserWhole(from, to)
    following[i] = chains[lower]
    chains[lower] = i
  }
}

function pairEdges(
  indices: Uint32Array,
  corners: Uint32Array,
  chains: Int32Array,
  following: Int32Array,
  across: Int32Array,
): void {
  const seenFrom = new Int32Array(chains.length).fill(-1)
  const firstCorners = new Uint32Array(chains.length)
  for (let vertex = 0; vertex < chains.length; vertex++) {
    for (let i = chains[vertex]; i >= 0; i = following[i]) {
      const corner = corners[i]
      const other = indices[corner] + indices[corner % 3 === 2 ? corner - 2 : corner + 1] - vertex
      if (seenFrom[other] !== vertex) {
        seenFrom[other] = vertex
        firstCorners[other] = corner
        across[corner] = OPEN
        continue
      }
      const first = firstCorners[other]
      const second = across[first]
      if (second >= 0) across[second] = CROWDED
      across[first] = second === OPEN ? corner : CROWDED
      across[corner] = second === OPEN ? first : CROWDED
    }
  }
}
