/** Finds how far cloth must move away from the skin to lie over inner cloth. */
import type { Mesh } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { awayFromSkin, type NearPoint } from '../../core/geometry/clearance-scan'
import { gather } from '../../core/geometry/cloth'
import { countUpTo } from '../../core/geometry/join'
import { pointAt } from '../../core/geometry/mesh'
import type { Solid } from '../../core/geometry/solid'

/** The gap between one layer and the next, and how far out from the cloth an inner layer is looked for, in metres. */
const LAYER_GAP = 0.007
export const LAYER_REACH = 0.08

export type Push = (vertex: number, away: Float64Array, amount: number) => void

export class InnerClearance {
  private readonly inner: Bvh
  private readonly outer: Bvh
  /** The inner cloth's vertices, each with the unit direction away from the skin and its height over it. */
  private readonly peaks: { at: number[]; away: Float64Array; height: number }[] = []

  /** Only the faces of `cloth` whose corners are all movable are cleared. */
  constructor(
    cloth: Mesh,
    isMovable: Uint8Array,
    inner: Mesh,
    private readonly body: Solid,
  ) {
    const { positions, indices } = cloth
    const faces = countUpTo(indices.length / 3).filter(
      (face) => isMovable[indices[face * 3]] & isMovable[indices[face * 3 + 1]] & isMovable[indices[face * 3 + 2]],
    )
    this.inner = new Bvh(inner)
    this.outer = new Bvh({ positions, indices: gather(indices, 3, faces) })
    for (const vertex of faces.length > 0 ? new Set(inner.indices) : []) {
      const at = pointAt(inner.positions, vertex)
      const height = body.distanceToOutside(...at)
      const away = new Float64Array(3)
      awayFromSkin(body, ...at, height, away)
      if (height > 0) this.peaks.push({ at, away, height })
    }
  }

  /** How far out a point of the cloth must go to lie over the inner cloth that covers the same skin. */
  toClear({ x, y, z, away, clearance }: NearPoint, share: number): number {
    const gap = LAYER_GAP * share
    const [dx, dy, dz] = away
    const distance = this.inner.raycast(x - dx * gap, y - dy * gap, z - dz * gap, dx, dy, dz, LAYER_REACH) - gap
    if (distance === Infinity) return 0
    // Cloth that is nearer to other skin, as a sleeve is seen from the ribs, is not a layer of this place.
    const height = this.body.distanceToOutside(x + dx * distance, y + dy * distance, z + dz * distance)
    return height < 0.8 * (clearance + distance) ? 0 : distance + gap
  }

  /** Pushes each face that an inner vertex rises into. A belt loop or a fold can stand between the face's own samples. */
  clearPeaks(share: number, tolerance: number, push: Push): void {
    const { outer } = this
    const gap = LAYER_GAP * share
    if (this.peaks.length > 0) outer.refit()
    for (const { at, away, height } of this.peaks) {
      const [dx, dy, dz] = away
      const reach = Math.min(height, LAYER_REACH) + gap
      const depth = outer.raycast(at[0] + dx * gap, at[1] + dy * gap, at[2] + dz * gap, -dx, -dy, -dz, reach)
      if (depth === Infinity || depth <= tolerance) continue
      for (let corner = 0; corner < 3; corner++) push(outer.mesh.indices[outer.rayFace * 3 + corner], away, depth)
    }
  }
}
