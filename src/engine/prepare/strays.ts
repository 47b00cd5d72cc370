import { vec3 } from 'gl-matrix'
import type { PartConfig } from '../../shared/config/parts'
import type { Mesh, SourceMesh } from '../../shared/model'
import { faceIslands, forEachRun } from '../census/islands'
import { islandsOf } from '../census/take-census'
import { pointAt } from '../geometry/mesh'
import { solidOf } from '../geometry/solid'
import { type Alignment, alignPositions } from './align'

/** Farther from the skin than a sleeve in any pose. */
export const STRAY_METRES = 0.5

/**
 * Finds the islands that are nowhere near the body, such as pattern pieces that were never arranged, and takes them
 * from `owners`. One stays if its part asks for it by number or has nothing else.
 */
export function disownStrays(
  source: SourceMesh,
  owners: Int32Array,
  alignment: Alignment,
  body: Mesh,
  parts: Pick<PartConfig, 'islands'>[],
): { dropped: number[]; kept: number[] } {
  const strays = new Set(strayIslands(source, owners, alignment, body))
  const dropped = new Set<number>()
  if (strays.size === 0) return { dropped: [], kept: [] }
  const { ofFace } = faceIslands(source)
  const worn = new Set(owners.filter((owner, face) => owner >= 0 && !strays.has(ofFace[face])))
  const listed = new Set(parts.flatMap((part) => part.islands ?? []))
  owners.forEach((owner, face) => {
    if (!strays.has(ofFace[face]) || !worn.has(owner) || listed.has(ofFace[face])) return
    owners[face] = -1
    dropped.add(ofFace[face])
  })
  return { dropped: [...dropped], kept: [...strays].filter((island) => !dropped.has(island)) }
}

function strayIslands(source: SourceMesh, owners: Int32Array, alignment: Alignment, body: Mesh): number[] {
  const { ofFace } = faceIslands(source)
  const owned = new Set<number>()
  forEachRun(source, (start, end) => {
    if (owners.subarray(start, end).some((owner) => owner >= 0)) owned.add(ofFace[start])
  })
  const islands = islandsOf(source)
  const { bvh, hit } = solidOf(body)
  return [...owned].filter((island) => {
    const { x_min, y_min, z_min, x_max, y_max, z_max } = islands[island]
    const corners = alignPositions(Float32Array.of(x_min, y_min, z_min, x_max, y_max, z_max), alignment)
    const [low, high] = [pointAt(corners, 0), pointAt(corners, 1)]
    const [x, y, z] = vec3.lerp([0, 0, 0], low, high, 0.5)
    return !bvh.closest(x, y, z, STRAY_METRES + vec3.distance(low, high) / 2, hit)
  })
}
