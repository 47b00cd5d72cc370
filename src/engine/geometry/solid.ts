import type { Mesh } from '../../shared/model'
import { Bvh } from './bvh'
import { faceAreaVectors } from './mesh'
import { rimsOf } from './rims'
import { interpolate, SurfacePoint } from './triangle'
import { WindingField } from './winding'

/** How far off a face a probe sits, in metres: clear of rounding, and thinner than any real gap. */
export const SKIN_PROBE = 0.0002

/** A body as a volume: what is inside it, and how far its surface is. */
export class Solid {
  readonly bvh: Bvh
  /** The nearest point that the last query found. */
  readonly hit = new SurfacePoint()
  private readonly rims: Uint32Array[]
  private readonly winding: WindingField
  private hidden?: Uint8Array

  /** Pass another pose of the same mesh as `like`, to share the work that does not depend on the pose. */
  constructor(
    readonly mesh: Mesh,
    like?: Solid,
  ) {
    this.rims = like?.rims ?? rimsOf(mesh)
    this.bvh = new Bvh(mesh, like?.bvh.tree)
    this.winding = new WindingField(mesh, this.rims)
  }

  /** Call after the mesh's positions change in place. */
  refit(): void {
    this.bvh.refit()
    this.winding.refit()
    this.hidden = undefined
  }

  contains(x: number, y: number, z: number): boolean {
    return Math.abs(this.winding.at(x, y, z)) > 0.5
  }

  /** Metres to the nearest surface, negative inside, which `hit` then holds. `reach` for a point that far outside. */
  signedDistance(x: number, y: number, z: number, reach = Infinity, skipped?: Uint8Array): number {
    const inside = this.contains(x, y, z)
    if (!this.bvh.closest(x, y, z, inside ? Infinity : reach, this.hit, skipped)) return reach
    return inside ? -this.hit.distance : this.hit.distance
  }

  /** As `signedDistance`, but to skin that is on the outside: the way out for cloth where body parts overlap. */
  distanceToOutside(x: number, y: number, z: number, reach = Infinity): number {
    this.hidden ??= this.findHiddenFaces()
    return this.signedDistance(x, y, z, reach, this.hidden)
  }

  /** Faces that lie wholly within another part of the body. */
  private findHiddenFaces(): Uint8Array {
    const { positions, indices } = this.mesh
    const vectors = faceAreaVectors(this.mesh)
    const hidden = new Uint8Array(indices.length / 3)
    const isCovered = (face: number, u: number, v: number, lift: number): boolean => {
      const scale = lift / Math.sqrt(vectors[face * 3] ** 2 + vectors[face * 3 + 1] ** 2 + vectors[face * 3 + 2] ** 2)
      return this.contains(
        interpolate(positions, indices, face, u, v, 0) + vectors[face * 3] * scale,
        interpolate(positions, indices, face, u, v, 1) + vectors[face * 3 + 1] * scale,
        interpolate(positions, indices, face, u, v, 2) + vectors[face * 3 + 2] * scale,
      )
    }
    for (let face = 0; face < hidden.length; face++) {
      if (!isCovered(face, 1 / 3, 1 / 3, SKIN_PROBE) || !isCovered(face, 1 / 3, 1 / 3, -SKIN_PROBE)) continue
      hidden[face] = +[0, 1, 2].every((c) => isCovered(face, c === 1 ? 0.9 : 0.05, c === 2 ? 0.9 : 0.05, SKIN_PROBE))
    }
    return hidden
  }
}

const solids = new WeakMap<Mesh, Solid>()

/** The solid of a mesh that never changes, such as the body at rest, built once. */
export function solidOf(mesh: Mesh): Solid {
  const solid = solids.get(mesh) ?? new Solid({ positions: mesh.positions, indices: mesh.indices })
  solids.set(mesh, solid)
  // Where two faces tie for nearest, the last hit decides. Results must not depend on who asked before.
  solid.hit.face = -1
  return solid
}
