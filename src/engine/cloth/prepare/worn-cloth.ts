import type { Mesh, SourceMesh } from '../../../shared/model'
import { sampleByArea } from '../../core/geometry/area-sample'
import { faceIslands } from '../census/islands'
import { surfaceOf } from '../census/surface'
import { islandsOf } from '../census/take-census'
import { SEAT_POINTS } from './seat'

/** The source's sewn surface without its avatar, and points spread over that. */
export function wornCloth(source: SourceMesh): { cloth: Mesh; points: Float32Array } {
  const surface = surfaceOf(source)
  const islands = islandsOf(source)
  const { ofFace } = faceIslands(source)
  const areas = surface.areas.map((area, face) => (islands[ofFace[face]].avatar ? 0 : area))
  const indices = islands.some((island) => island.avatar)
    ? surface.indices.filter((_, corner) => areas[Math.floor(corner / 3)] > 0)
    : surface.indices
  return { cloth: { positions: surface.positions, indices }, points: sampleByArea(surface, areas, SEAT_POINTS).points }
}
