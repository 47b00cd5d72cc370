import type { Mesh } from '../../../shared/model'
import { Bvh } from './bvh'
import { type Bounds, faceNormal } from './mesh'
import { rimsOf } from './rims'
import { interpolate, SurfacePoint } from './triangle'
import { WindingField } from './winding'

/** How far off a face a probe sits, in metres: clear of rounding, and thinner than any real gap. */
export const SKIN_PROBE = 0.0002

/** The probes of a face, each as u, v and lift: both sides of its centre, and just off each corner. */
const HIDDEN_PROBES = [
  [1 / 3, 1 / 3, SKIN_PROBE],
  [1 / 3, 1 / 3, -SKIN_PROBE],
  [0.05, 0.05, SKIN_PROBE],
  [0.9, 0.05, SKIN_PROBE],
  [0.05, 0.9, SKIN_PROBE],
]

/** A body as a volume: what is inside it, and how far its surface is. */
export class Solid {
  readonly bvh: Bvh
  /** The nearest point that the last query found. */
  readonly hit = new SurfacePoint()
  private readonly point = new Float64Array(3)
  private readonly rims: Uint32Array[]
  private readonly winding: WindingField
  /** For each face: whether it has been examined, and whether it lies within another part of the body. */
  private readonly isExamined: Uint8Array
  private readonly isHidden: Uint8Array

  /**
   * Pass another pose of the same mesh as `like`, to share the work that does not depend on the pose, and a `focus`
   * where most queries will fall.
   */
  constructor(
    readonly mesh: Mesh,
    like?: Solid,
    focus?: Bounds,
  ) {
    this.rims = like?.rims ?? rimsOf(mesh)
    this.bvh = new Bvh(mesh, like?.bvh.tree)
    this.winding = new WindingField(this.bvh, this.rims, focus)
    this.isExamined = new Uint8Array(mesh.indices.length / 3)
    this.isHidden = new Uint8Array(this.isExamined.length)
  }

  /** Call after the mesh's positions change in place. */
  refit(focus?: Bounds): void {
    this.bvh.refit()
    this.winding.refit(focus)
    this.isExamined.fill(0)
    this.isHidden.fill(0)
  }

  /** Whether the surface has no rim. */
  get isClosed(): boolean {
    return this.rims.length === 0
  }

  contains(x: number, y: number, z: number): boolean {
    const { point } = this
    point[0] = x
    point[1] = y
    point[2] = z
    return this.containsPoint(point)
  }

  /** `wayOut` may name a direction that soon leaves the body. It saves time, and does not change the answer. */
  containsPoint(point: Float64Array, wayOut?: Float64Array): boolean {
    return Math.abs(this.winding.at(point, wayOut)) > 0.5
  }

  /**
   * Returns the metres to the nearest surface, negative inside, and leaves that point in `hit`. A point farther outside
   * than `reach` gives `reach`.
   */
  signedDistance(x: number, y: number, z: number, reach = Infinity, skipped?: Uint8Array): number {
    const inside = this.contains(x, y, z)
    if (!this.bvh.closest(x, y, z, inside ? Infinity : reach, this.hit, skipped)) return reach
    return inside ? -this.hit.distance : this.hit.distance
  }

  /**
   * Measures as `signedDistance` does, but only to skin on the outside, which is where cloth must go when body parts
   * overlap.
   */
  distanceToOutside(x: number, y: number, z: number, reach = Infinity): number {
    for (;;) {
      const signed = this.signedDistance(x, y, z, reach, this.isHidden)
      const { face } = this.hit
      if (signed >= 0 || this.isExamined[face]) return signed
      this.isExamined[face] = 1
      if (!this.liesWithinBody(face)) return signed
      this.isHidden[face] = 1
    }
  }

  private liesWithinBody(face: number): boolean {
    const { positions, indices } = this.mesh
    const [dx, dy, dz] = faceNormal(this.mesh, face)
    return HIDDEN_PROBES.every(([u, v, lift]) =>
      this.contains(
        interpolate(positions, indices, face, u, v, 0) + dx * lift,
        interpolate(positions, indices, face, u, v, 1) + dy * lift,
        interpolate(positions, indices, face, u, v, 2) + dz * lift,
      ),
    )
  }
}

const solids = new WeakMap<Mesh, Solid>()

/** The solid of a mesh that never changes, such as the body at rest, built once. */
export function solidOf(mesh: Mesh): Solid {
  const solid = solids.get(mesh) ?? new Solid({ positions: mesh.positions, indices: mesh.indices })
  solids.set(mesh, solid)
  return solid
}
