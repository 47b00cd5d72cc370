import type { Mesh, SkinnedMesh, Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'

/** The body that a garment is on before the refit: ours in the pose that was found, or the one it was made for. */
export interface WornBody {
  mesh: SkinnedMesh
  /** As `limbAxes` and `limbOfVertices` give them. */
  axes: Vec3[][]
  limbs: Uint8Array
  /** For each of its bones, the matrix that takes our body's rest pose to it. */
  matrices: Float64Array
  size: number
}

/** Each limb's skin alone. A face between two limbs belongs to both. */
export function limbSurfaces({ positions, indices }: Mesh, limbs: Uint8Array, count: number): Bvh[] {
  return Array.from({ length: count }, (_, limb) => {
    const corners: number[] = []
    for (let corner = 0; corner < indices.length; corner += 3) {
      const [a, b, c] = [indices[corner], indices[corner + 1], indices[corner + 2]]
      if (limbs[a] === limb || limbs[b] === limb || limbs[c] === limb) corners.push(a, b, c)
    }
    return new Bvh({ positions, indices: Uint32Array.from(corners) })
  })
}
