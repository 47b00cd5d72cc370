import { vec3 } from 'gl-matrix'
import type { Mesh } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { piecesOf } from '../../core/geometry/topology'
import { axisAt, type Legs } from './legs'

const PROBE_STEP = 0.01
/** Trousers pass between the legs down to within this many metres of their hem. */
const HEM_SLACK = 0.12

/**
 * Marks the vertices of pieces that hang round both legs together: skirts, coats and strips, also when sewn onto
 * shorts. A piece that passes between the legs nearly down to its hem is trousers, or something worn on one leg.
 */
export function skirtLikeVertices(cloth: Mesh, { legs: [left, right], crotchHeight }: Legs): Uint8Array {
  const { count, ofVertex } = piecesOf(cloth.indices, cloth.positions.length / 3)
  const hems = new Float32Array(count).fill(Infinity)
  ofVertex.forEach((piece, vertex) => {
    hems[piece] = Math.min(hems[piece], cloth.positions[vertex * 3 + 2])
  })
  const hangs = Uint8Array.from(hems, (hem) => +(hem < crotchHeight))
  // A hem that lies on the floor may fall between the feet.
  const ankleHeight = left.joints[2]?.[2] ?? 0
  const bvh = new Bvh(cloth)
  for (let height = crotchHeight - PROBE_STEP; height > ankleHeight; height -= PROBE_STEP) {
    const from = axisAt(left, height)
    const across = vec3.subtract([0, 0, 0], axisAt(right, height), from)
    const width = vec3.length(across)
    const [dx, dy, dz] = vec3.scale(across, across, 1 / width)
    for (let gone = 0; gone < width; gone += 1e-5) {
      gone += bvh.raycast(from[0] + dx * gone, from[1] + dy * gone, height, dx, dy, dz, width - gone)
      const piece = gone < Infinity ? ofVertex[cloth.indices[bvh.rayFace * 3]] : -1
      if (piece >= 0 && height < Math.max(hems[piece], ankleHeight) + HEM_SLACK) hangs[piece] = 0
    }
  }
  return Uint8Array.from(ofVertex, (piece) => hangs[piece])
}
