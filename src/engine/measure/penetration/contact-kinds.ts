/** Tells apart the three kinds of cloth inside the body. Only poke shows as skin through cloth. */
import { INFLUENCES, type Wearer } from '../../../shared/model'
import type { Bvh } from '../../core/geometry/bvh'
import { armMask } from '../../core/geometry/limbs'
import { faceNormal } from '../../core/geometry/mesh'
import { SKIN_PROBE, type Solid } from '../../core/geometry/solid'
import { heaviestVertex, interpolate, type SurfacePoint } from '../../core/geometry/triangle'

export const CLEAR = 0
/** No camera sees skin come through here, as in an armpit. */
export const BURIED = 1
/** The nearest skin is a limb that the cloth is not worn on, as when a hand swings past the hip. */
export const BRUSHED = 2
/** The nearest skin has come through the cloth, and a camera sees it. */
export const POKE = 3

/** Arm with no cloth this close along its normal at rest is bare. */
const BARE_REACH = 0.12

/** Whether the body itself covers a point of its skin, looking outward along a unit direction. */
export function isUnderBody(
  solid: Solid,
  at: SurfacePoint,
  dx: number,
  dy: number,
  dz: number,
  reach: number,
): boolean {
  const x = at.x + dx * SKIN_PROBE
  const y = at.y + dy * SKIN_PROBE
  const z = at.z + dz * SKIN_PROBE
  return solid.contains(x, y, z) || solid.bvh.blocks(x, y, z, dx, dy, dz, reach)
}

/** The heaviest bone at the corner nearest to a point of the body. */
export function boneAt({ mesh }: Wearer, at: SurfacePoint): number {
  return mesh.skin.joints[heaviestVertex(mesh.indices, at) * INFLUENCES]
}

/** Finds arm and hand that the garment does not dress. */
export class BareArms {
  private readonly isArm: Uint8Array

  constructor(
    private readonly body: Wearer,
    private readonly restCloth: () => Bvh,
  ) {
    this.isArm = armMask(body.rig)
  }

  includes(at: SurfacePoint): boolean {
    if (!this.isArm[boneAt(this.body, at)]) return false
    const { positions, indices } = this.body.mesh
    const { face, u, v } = at
    // The face's own normal, as in the look for cover. With a smoothed one, a strip of bare arm along a cuff would
    // count as dressed at rest and as uncovered in every pose.
    const [dx, dy, dz] = faceNormal(this.body.mesh, face)
    const x = interpolate(positions, indices, face, u, v, 0)
    const y = interpolate(positions, indices, face, u, v, 1)
    const z = interpolate(positions, indices, face, u, v, 2)
    return !this.restCloth().blocks(x, y, z, dx, dy, dz, BARE_REACH)
  }
}
