import { vec3 } from 'gl-matrix'
import type { Mesh } from '../../shared/model'
import { Bvh } from '../geometry/bvh'
import { piecesOf } from '../geometry/topology'
import { axisAt, type Legs } from './legs'

const PROBE_STEP = 0.01

/**
 * Marks the vertices of pieces that hang round both legs together: skirts, coats and strips. A piece that passes
 * between the legs at any height is trousers, or something worn on one leg.
 */
export function skirtLikeVertices(cloth: Mesh, { legs: [left, right], crotchHeight }: Legs): Uint8Array {
  const { count, ofVertex } = piecesOf(cloth.indices, cloth.positions.length / 3)
  const hangs = new Uint8Array(count)
  ofVertex.forEach((piece, vertex) => {
    if (cloth.positions[vertex * 3 + 2] < crotchHeight) hangs[piece] = 1
  })
  const bvh = new Bvh(cloth)
  for (let height = crotchHeight - PROBE_STEP; height > 0; height -= PROBE_STEP) {
    const from = axisAt(left, height)
    const across = vec3.subtract([0, 0, 0], axisAt(right, height), from)
    const width = vec3.length(across)
    const [dx, dy, dz] = vec3.scale(across, across, 1 / width)
    for (let gone = 0; gone < width; gone += 1e-5) {
      gone += bvh.raycast(from[0] + dx * gone, from[1] + dy * gone, height, dx, dy, dz, width - gone)
      if (gone < Infinity) hangs[ofVertex[cloth.indices[bvh.rayFace * 3]]] = 0
    }
  }
  return Uint8Array.from(ofVertex, (piece) => hangs[piece])
}
