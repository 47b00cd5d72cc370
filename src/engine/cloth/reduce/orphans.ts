import { piecesOf } from '../../core/geometry/topology'
import type { Facts } from './facts'
import type { Rays } from './shell-probes'

/** A scrap has less than this share of the piece that it came from. A thick panel keeps half of its area. */
const SCRAP_SHARE = 0.01
/** A scrap is kept unless this many rays find it hidden, since it may be visible between the rays. */
const FEWEST_CROSSINGS = 2
/** A ray that meets a scrap first or last, and so sees it, outweighs this many that meet it behind other cloth. */
const SEEN_WEIGHT = 10

/**
 * The faces of orphans: scraps of the inner shell that stayed where the shells lie far apart, cut off from their panel
 * and out of sight behind it. `patches` is -1 for each face that stays.
 */
export function findOrphans(facts: Facts, patches: Int32Array, rays: Rays): number[] {
  const { indices, areas, pieceOfVertex, pieceAreas } = facts
  const left = new Uint32Array(indices.length)
  let corners = 0
  for (let corner = 0; corner < indices.length; corner++)
    if (patches[(corner / 3) | 0] < 0) left[corners++] = indices[corner]
  const { count, ofVertex } = piecesOf(left.subarray(0, corners), pieceOfVertex.length)
  const remnantOf = (face: number): number => (patches[face] < 0 ? ofVertex[indices[face * 3]] : -1)
  const hidden = new Float32Array(count)
  for (const ray of rays.flat()) {
    for (const [at, { face }] of ray.entries())
      if (patches[face] < 0) hidden[remnantOf(face)] += at === 0 || at === ray.length - 1 ? -SEEN_WEIGHT : 1
  }
  if (!hidden.some((crossings) => crossings >= FEWEST_CROSSINGS)) return []
  const shares = new Float64Array(count)
  const faces: number[] = []
  for (let face = 0; face < patches.length; face++) {
    if (!(hidden[remnantOf(face)] >= FEWEST_CROSSINGS)) continue
    shares[remnantOf(face)] += areas[face] / pieceAreas[pieceOfVertex[indices[face * 3]]]
    faces.push(face)
  }
  return faces.filter((face) => shares[remnantOf(face)] < SCRAP_SHARE)
}
