/** Where the dense mesh's small pieces, such as stitches, buttons and beads, lie on the reduced mesh. */
import type { Mesh } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { SurfacePoint } from '../../core/geometry/triangle'
import { factsOf } from '../reduce/facts'
import { FLAT, REACH, TRIM_AREA } from './reach'

const MOST_PROBES = 10_000

/** Calls `visit` with the nearest point of `reduced` to each of a spread of the trims' vertices, within a bake's reach. */
function eachTrimPoint(reduced: Mesh, dense: Mesh, visit: (hit: SurfacePoint, piece: number) => void): void {
  const { positions, pieceOfVertex, pieceAreas } = factsOf(dense)
  const trims: number[] = []
  for (let vertex = 0; vertex < pieceOfVertex.length; vertex++)
    if (pieceAreas[pieceOfVertex[vertex]] < TRIM_AREA) trims.push(vertex)
  if (trims.length === 0) return
  const bvh = new Bvh(reduced)
  const hit = new SurfacePoint()
  for (let i = 0; i < trims.length; i += Math.ceil(trims.length / MOST_PROBES)) {
    const at = trims[i] * 3
    if (bvh.closest(positions[at], positions[at + 1], positions[at + 2], REACH, hit))
      visit(hit, pieceOfVertex[trims[i]])
  }
}

export function facesUnderTrim(reduced: Mesh, dense: Mesh): Uint8Array {
  const hasTrim = new Uint8Array(reduced.indices.length / 3)
  eachTrimPoint(reduced, dense, ({ face }) => {
    hasTrim[face] = 1
  })
  return hasTrim
}

/** How many trims stood out from the chosen faces and are not in the reduced mesh. */
export function droppedTrims(reduced: Mesh, dense: Mesh, isChosen: (face: number) => boolean): number {
  const pieces = new Set<number>()
  eachTrimPoint(reduced, dense, ({ face, distance }, piece) => {
    if (distance > FLAT && isChosen(face)) pieces.add(piece)
  })
  return pieces.size
}
