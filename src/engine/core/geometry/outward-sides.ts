import type { Mesh } from '../../../shared/model'
import { faceAreaVectors } from './mesh'
import type { Solid } from './solid'
import { interpolate } from './triangle'

/** For each face of cloth, 1 if it is wound to face away from the skin and -1 if not. */
export function outwardSides(mesh: Mesh, solid: Solid): Int8Array {
  const vectors = faceAreaVectors(mesh)
  return new Int8Array(vectors.length / 3).map((_, face) => {
    const [x, y, z] = [0, 1, 2].map((axis) => interpolate(mesh.positions, mesh.indices, face, 1 / 3, 1 / 3, axis))
    const side = Math.sign(solid.signedDistance(x, y, z))
    const { hit } = solid
    const away =
      (x - hit.x) * vectors[face * 3] + (y - hit.y) * vectors[face * 3 + 1] + (z - hit.z) * vectors[face * 3 + 2]
    return away * side < 0 ? -1 : 1
  })
}
