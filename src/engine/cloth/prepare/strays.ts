import { vec3 } from 'gl-matrix'
import type { CensusBounds } from '../../../shared/census'
import type { PartConfig } from '../../../shared/config/parts'
import type { Mesh, SourceMesh } from '../../../shared/model'
import { type Bounds, boundsOf } from '../../core/geometry/mesh'
import { solidOf } from '../../core/geometry/solid'
import { faceIslands, forEachRun } from '../census/islands'
import { islandsOf } from '../census/take-census'
import { type Alignment, alignPositions } from './align'

/** An island is a stray if it is this far from the skin, which is farther than a sleeve in any pose. */
export const STRAY_METRES = 0.5
/** A piece whose box is this near to that of worn cloth belongs to it, like a bow on a train. */
const ATTACHED_METRES = 0.02

/**
 * Finds the islands that are nowhere near the body or its cloth, such as pattern pieces that were never arranged, and takes them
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
  const boxes = [...owned].map((island) => ({ island, ...placedBox(islands[island], alignment) }))
  const far = new Set(
    boxes.filter(({ min, max }) => {
      const [x, y, z] = vec3.lerp([0, 0, 0], min, max, 0.5)
      return !bvh.closest(x, y, z, STRAY_METRES + vec3.distance(min, max) / 2, hit)
    }),
  )
  const worn = boxes.filter((box) => !far.has(box))
  for (const box of worn) for (const other of far) if (areAttached(box, other) && far.delete(other)) worn.push(other)
  return [...far].map(({ island }) => island)
}

function placedBox(box: CensusBounds, alignment: Alignment): Bounds {
  const corners = [box.x_min, box.x_max].flatMap((x) =>
    [box.y_min, box.y_max].flatMap((y) => [x, y, box.z_min, x, y, box.z_max]),
  )
  return boundsOf(alignPositions(Float32Array.from(corners), alignment))
}

function areAttached(a: Bounds, b: Bounds): boolean {
  return [0, 1, 2].every((axis) => Math.max(a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]) < ATTACHED_METRES)
}
