import type { CensusIsland } from '../../../shared/census'
import type { Mesh } from '../../../shared/model'
import { piecesOf } from '../../core/geometry/topology'

/** The islands that hang together once seams are welded, and for each island its piece's number. */
export function sewnPieces(
  { positions, indices }: Mesh,
  islandOfFace: Uint32Array,
  islands: CensusIsland[],
): { pieces: CensusIsland[][]; pieceOf: Int32Array } {
  const pairs = islands.flatMap(({ index }) => [index, index])
  const lastIslands = new Int32Array(positions.length / 3).fill(-1)
  for (let corner = 0; corner < indices.length; corner++) {
    const island = islandOfFace[(corner / 3) | 0]
    const last = lastIslands[indices[corner]]
    if (last >= 0 && last !== island) pairs.push(last, island)
    lastIslands[indices[corner]] = island
  }
  const { count, ofVertex: pieceOf } = piecesOf(Uint32Array.from(pairs), islands.length, 2)
  const pieces = Array.from({ length: count }, (): CensusIsland[] => [])
  for (const island of islands) pieces[pieceOf[island.index]].push(island)
  return { pieces, pieceOf }
}

export function areaOf(islands: CensusIsland[]): number {
  return islands.reduce((sum, island) => sum + island.area, 0)
}
