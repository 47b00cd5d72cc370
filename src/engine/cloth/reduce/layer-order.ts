import type { Mesh } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { faceAreaVectors, faceNormal } from '../../core/geometry/mesh'
import { smoothNormals } from '../../core/geometry/normals'

/** Cloth this near, in metres, is another layer; the reduced layers are kept this far apart. */
const NEAR = 0.003
const MARGIN = 0.0012
/** How much farther the same layer may have been before the reduction. */
const SOURCE_REACH = 0.005
/** A ray starts this far from its vertex, clear of the vertex's own faces. */
const LIFT = 0.00002
const ROUNDS = 2
/** The other layer usually moves too, so a vertex goes only this share of the way. */
const SHARE = 0.7

/**
 * Moves vertices of `reduced`, in place, back to the side of nearby cloth on which they lie in `source`. A large face
 * cuts the corner of a curve, and the pleat, pocket or shell just under it would show through.
 */
export function keepLayerOrder(reduced: Mesh, source: Mesh, isLocked?: Uint8Array): void {
  const { positions } = reduced
  const origins = positions.slice()
  const normals = smoothNormals(reduced).normals
  const vectors = faceAreaVectors(reduced)
  const now = new Bvh(reduced)
  let before: Bvh | undefined
  const cast = (bvh: Bvh, points: Float32Array, at: number, side: number, reach: number): number => {
    const x = normals[at] * side
    const y = normals[at + 1] * side
    const z = normals[at + 2] * side
    return bvh.raycast(points[at] + x * LIFT, points[at + 1] + y * LIFT, points[at + 2] + z * LIFT, x, y, z, reach)
  }

  /** How far a vertex must back away from `side`, to be clear behind the layer that the source has there. */
  const retreat = (at: number, side: number, ahead: number, behind: number, faceBehind: number): number => {
    if (ahead >= MARGIN && (ahead < Infinity || behind > NEAR)) return 0
    before ??= new Bvh(source)
    if (cast(before, origins, at, side, SOURCE_REACH) === Infinity) return 0
    const [x, y, z] = faceNormal(source, before.rayFace)
    const isSameLayer =
      vectors[faceBehind * 3] * x + vectors[faceBehind * 3 + 1] * y + vectors[faceBehind * 3 + 2] * z > 0
    if (ahead < Infinity) return MARGIN - ahead
    return isSameLayer ? behind + MARGIN : 0
  }

  let suspects = Array.from({ length: positions.length / 3 }, (_, vertex) => vertex).filter(
    (vertex) => !isLocked?.[vertex],
  )
  for (let round = 0; round < ROUNDS && suspects.length > 0; round++) {
    if (round > 0) now.refit()
    const moves = new Map<number, number>()
    for (const vertex of suspects) {
      const above = cast(now, positions, vertex * 3, 1, SOURCE_REACH)
      const faceAbove = now.rayFace
      const below = cast(now, positions, vertex * 3, -1, SOURCE_REACH)
      if (Math.min(above, below) > NEAR) continue
      const down = retreat(vertex * 3, 1, above, below, now.rayFace)
      moves.set(vertex, retreat(vertex * 3, -1, below, above, faceAbove) - down)
    }
    for (const [vertex, move] of moves) {
      for (let i = vertex * 3; i < vertex * 3 + 3; i++) positions[i] += normals[i] * move * SHARE
    }
    suspects = [...moves.keys()]
  }
}
