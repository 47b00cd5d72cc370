/**
 * Skinning folds a body into itself behind a bent knee and at a bent hip, and the skin there takes its cloth along. That
 * cloth is inside the body, but the limb has not come through it.
 */
import { vec3 } from 'gl-matrix'
import { INFLUENCES, type Vec3 } from '../../../shared/model'
import { findLimbs, subtreeMask } from '../../core/geometry/limbs'
import { faceNormal } from '../../core/geometry/mesh'
import { SKIN_PROBE, solidOf } from '../../core/geometry/solid'
import { interpolate, SurfacePoint } from '../../core/geometry/triangle'
import type { PosedScene } from './posed-scene'

/** Cloth within this many metres of the skin at rest lies on it. */
const LYING = 0.04
/** Skin is on the same side of the body as that under the cloth when their normals at rest are within this cosine. */
const SAME_SIDE = 0.3
/** A vertex with this share of its weight on the legs goes where they go. */
const LEG_WEIGHT = 0.2

export class TuckedCloth {
  /** For each face that has been asked about, the skin that it lies on at rest, if any. */
  private readonly anchors = new Map<number, SurfacePoint | undefined>()
  private readonly isInFold = new Map<number, boolean>()
  private readonly restNormals = new Map<number, Vec3>()
  private readonly isLeg: Uint8Array
  private readonly isOnLeg: Uint8Array

  /** `winding` is that of the body's faces: 1, or -1 in a mirrored body. */
  constructor(
    private readonly scene: PosedScene,
    private readonly winding: number,
  ) {
    const { body, joined, parts } = scene
    const { l, r } = findLimbs(body.rig)
    this.isLeg = subtreeMask(body.rig, [l.thigh, r.thigh])
    this.isOnLeg = new Uint8Array(joined.partOfVertex.length)
    for (const [index, { skin }] of parts.entries()) {
      if (!skin) continue
      joined.vertices[index].forEach((vertex, own) => {
        let weight = 0
        for (let slot = own * INFLUENCES; slot < (own + 1) * INFLUENCES; slot++)
          if (this.isLeg[skin.joints[slot]]) weight += skin.weights[slot]
        if (weight >= LEG_WEIGHT) this.isOnLeg[vertex] = 1
      })
    }
  }

  /** Call when the scene has a new pose. */
  reset(): void {
    this.isInFold.clear()
  }

  /** Whether a face of cloth lies on skin that this pose has folded into the body. */
  includes(face: number): boolean {
    const anchor = this.scene.matrices && this.anchorOf(face)
    if (!anchor) return false
    const known = this.isInFold.get(face)
    if (known !== undefined) return known
    const { solid } = this.scene
    const { positions, indices } = solid.mesh
    const over = faceNormal(solid.mesh, anchor.face).map(
      (share, axis) =>
        interpolate(positions, indices, anchor.face, anchor.u, anchor.v, axis) + share * this.winding * SKIN_PROBE,
    ) as Vec3
    const isInFold = solid.contains(...over)
    this.isInFold.set(face, isInFold)
    return isInFold
  }

  /** Whether a face of cloth is tucked into a fold on another side of the body from a face of skin. */
  isAwayFrom(face: number, skinFace: number): boolean {
    const anchor = this.scene.matrices && this.anchorOf(face)
    if (!anchor) return false
    return vec3.dot(this.restNormal(anchor.face), this.restNormal(skinFace)) < SAME_SIDE && this.includes(face)
  }

  /**
   * Whether a face of cloth follows a leg while `bone` is not in a leg. A raised thigh presses such cloth into the
   * belly.
   */
  isPressedByLeg(face: number, bone: number): boolean {
    const { isOnLeg } = this
    const { indices } = this.scene.joined.mesh
    return (
      this.scene.matrices !== undefined &&
      !this.isLeg[bone] &&
      isOnLeg[indices[face * 3]] + isOnLeg[indices[face * 3 + 1]] + isOnLeg[indices[face * 3 + 2]] > 0
    )
  }

  private restNormal(skinFace: number): Vec3 {
    const normal = this.restNormals.get(skinFace) ?? faceNormal(this.scene.body.mesh, skinFace)
    this.restNormals.set(skinFace, normal)
    return normal
  }

  private anchorOf(face: number): SurfacePoint | undefined {
    if (!this.anchors.has(face)) {
      const { positions, indices } = this.scene.joined.mesh
      const centre = [0, 1, 2].map((axis) => interpolate(positions, indices, face, 1 / 3, 1 / 3, axis)) as Vec3
      const hit = new SurfacePoint()
      this.anchors.set(face, solidOf(this.scene.body.mesh).bvh.closest(...centre, LYING, hit) ? hit : undefined)
    }
    return this.anchors.get(face)
  }
}
