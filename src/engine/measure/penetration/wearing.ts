/** How a garment is worn at rest: which side of its cloth is the outer one, and which limbs each face is worn on. */
import { vec3 } from 'gl-matrix'
import { INFLUENCES, type Vec3 } from '../../../shared/model'
import { findLimbs, SIDES, subtreeMask } from '../../core/geometry/limbs'
import { faceNormal } from '../../core/geometry/mesh'
import { solidOf } from '../../core/geometry/solid'
import { interpolate, nearerOnFace, SurfacePoint } from '../../core/geometry/triangle'
import type { PosedScene } from './posed-scene'

/** Limbs are bits. The trunk and the legs are one limb here, since a skirt is worn on them all. */
const TRUNK = 1
const ARMS = [2, 4]
/** Cloth with this share of its weight on a limb is worn on it. */
const WORN_WEIGHT = 0.2
/** Cloth this close to dressed skin at rest, in metres, is worn on it whatever its weights. */
const WORN_REACH = 0.15
/** The nearest skin tells a face's outer side when the cosine between their normals is at least this. */
const PARALLEL = 0.5
const OPENNESS_REACH = 1

export class ClothSides {
  private readonly limbOfBone: Uint8Array
  /** For each vertex of the cloth, the limbs that move it; all of them in cloth that is not skinned yet. */
  private readonly limbsOfVertex: Uint8Array
  /** For each face, as `outerSide` gives it, or 0 until it is asked for. */
  private readonly sides: Int8Array
  private armFaces?: Uint8Array
  private readonly hit = new SurfacePoint()

  /** `winding` is that of the body's faces: 1, or -1 in a mirrored body. */
  constructor(
    private readonly scene: PosedScene,
    private readonly winding: number,
  ) {
    const { body, joined, parts } = scene
    const limbs = findLimbs(body.rig)
    const [left, right] = SIDES.map((side) =>
      subtreeMask(body.rig, [limbs[side].upperArm, limbs[side].forearm, limbs[side].hand]),
    )
    this.limbOfBone = left.map((isLeft, bone) => (isLeft ? ARMS[0] : right[bone] ? ARMS[1] : TRUNK))
    this.sides = new Int8Array(joined.partOfFace.length)
    this.limbsOfVertex = new Uint8Array(joined.partOfVertex.length)
    if (parts.every(({ skin }) => !skin)) {
      this.limbsOfVertex.fill(TRUNK | ARMS[0] | ARMS[1])
      return
    }
    const weights = new Float32Array(ARMS[1] + 1)
    for (const [index, { skin }] of parts.entries()) {
      joined.vertices[index].forEach((vertex, own) => {
        weights.fill(skin ? 0 : 1)
        for (let slot = own * INFLUENCES; skin && slot < (own + 1) * INFLUENCES; slot++)
          weights[this.limbOfBone[skin.joints[slot]] ?? TRUNK] += skin.weights[slot]
        for (let limb = TRUNK; limb < weights.length; limb *= 2)
          if (weights[limb] >= WORN_WEIGHT) this.limbsOfVertex[vertex] |= limb
      })
    }
  }

  /** Whether a face of cloth moves with the limb that a bone belongs to. */
  follows(face: number, bone: number): boolean {
    return (this.limbsOf(face) & this.limbOfBone[bone]) !== 0
  }

  /** Whether a face of cloth lies close to a point of the body at rest. */
  liesNear(face: number, at: ArrayLike<number>): boolean {
    const { positions, indices } = this.scene.joined.mesh
    this.hit.squared = Infinity
    nearerOnFace(positions, indices, face, at[0], at[1], at[2], this.hit)
    return this.hit.squared < WORN_REACH ** 2
  }

  /** Whether a vertex of the cloth is worn on the skin at a point, which `bone` moves. At rest, skin round it always is. */
  isWornOn(vertex: number, bone: number, { face, u, v }: SurfacePoint): boolean {
    if ((this.limbsOfVertex[vertex] & this.limbOfBone[bone]) !== 0) return true
    const { body, joined } = this.scene
    const { positions, indices } = body.mesh
    let squared = 0
    for (let axis = 0; axis < 3; axis++)
      squared += (interpolate(positions, indices, face, u, v, axis) - joined.mesh.positions[vertex * 3 + axis]) ** 2
    return squared < WORN_REACH ** 2
  }

  /** 1 if a face is wound to face away from the body that wears it, and -1 if not. */
  outerSide(face: number): number {
    this.sides[face] ||= this.findOuterSide(face)
    return this.sides[face]
  }

  private limbsOf(face: number): number {
    const { indices } = this.scene.joined.mesh
    const limbs = this.limbsOfVertex
    return limbs[indices[face * 3]] | limbs[indices[face * 3 + 1]] | limbs[indices[face * 3 + 2]]
  }

  private findOuterSide(face: number): number {
    const { body, joined } = this.scene
    const { positions, indices } = joined.mesh
    const centre = [0, 1, 2].map((axis) => interpolate(positions, indices, face, 1 / 3, 1 / 3, axis)) as Vec3
    const normal = faceNormal(joined.mesh, face)
    // A hand that hangs beside a skirt is nearer to it than the hip is.
    const skipped = this.limbsOf(face) === TRUNK ? this.facesOfArms() : undefined
    const isNearSkin = solidOf(body.mesh).bvh.closest(...centre, Infinity, this.hit, skipped)
    const cosine = isNearSkin ? vec3.dot(normal, faceNormal(body.mesh, this.hit.face)) * this.winding : 0
    if (Math.abs(cosine) >= PARALLEL) return Math.sign(cosine)
    // Cloth that stands across the skin, such as the wall that a limb passes through, has the garment on its inner side.
    const enclosure = this.enclosure(centre, normal, -1) - this.enclosure(centre, normal, 1)
    return Math.sign(enclosure) || Math.sign(cosine) || 1
  }

  /** How many of seven rays, fanned out from one side of a face, meet cloth. */
  private enclosure(centre: Vec3, normal: Vec3, side: number): number {
    const cloth = this.scene.restCloth()
    const [x, y, z] = vec3.scaleAndAdd([0, 0, 0], centre, normal, side * 1e-4) as Vec3
    let blocked = 0
    for (let ray = -1; ray < 6; ray++) {
      const direction = normal.map((share, axis) => share * side + (ray >> 1 === axis ? (ray % 2) - 0.5 : 0)) as Vec3
      vec3.normalize(direction, direction)
      blocked += +cloth.blocks(x, y, z, ...direction, OPENNESS_REACH)
    }
    return blocked
  }

  private facesOfArms(): Uint8Array {
    const { indices, skin } = this.scene.body.mesh
    this.armFaces ??= new Uint8Array(indices.length / 3).map(
      (_, face) => +(this.limbOfBone[skin.joints[indices[face * 3] * INFLUENCES]] !== TRUNK),
    )
    return this.armFaces
  }
}
