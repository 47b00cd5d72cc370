/** The skin cut into patches of about one size, so that no measure depends on how large the body's faces are. */
import { INFLUENCES, type Wearer } from '../../../shared/model'
import { edgeLinksOf } from '../../core/geometry/edge-links'
import { distanceBetween } from '../../core/geometry/topology'
import { interpolate } from '../../core/geometry/triangle'
import { BoneAxes } from './bone-axes'

/** The longest side of a patch at rest, in metres. */
const PATCH_SIDE = 0.02
const MOST_CUTS = 128

/** A face with `n` cuts along each edge has `n²` patches, numbered from `firsts[face]`. It depends on the body alone. */
export class SkinPatches {
  readonly axes: BoneAxes
  readonly cuts: Uint8Array
  readonly firsts: Uint32Array
  /** For each corner, the corner across its edge, or a negative number. */
  readonly across: Int32Array
  /** 1 if the faces are wound anticlockwise from outside, and -1 in a mirrored body. */
  readonly winding: number
  /** Each patch's foot on the axes, or 0 until its face is prepared. */
  private readonly feet: Float32Array
  private readonly point = new Float64Array(3)

  constructor(private readonly body: Wearer) {
    const { positions, indices } = body.mesh
    this.axes = new BoneAxes(body)
    this.cuts = new Uint8Array(indices.length / 3)
    this.firsts = new Uint32Array(this.cuts.length + 1)
    let volume = 0
    for (let face = 0; face < this.cuts.length; face++) {
      const a = indices[face * 3]
      const b = indices[face * 3 + 1]
      const c = indices[face * 3 + 2]
      const side = Math.max(
        distanceBetween(positions, a, b),
        distanceBetween(positions, b, c),
        distanceBetween(positions, c, a),
      )
      this.cuts[face] = Math.min(MOST_CUTS, Math.floor(side / PATCH_SIDE) + 1)
      this.firsts[face + 1] = this.firsts[face] + this.cuts[face] ** 2
      // By the divergence theorem along X, which holds for a body that is open at its neck or waist too.
      volume +=
        (positions[a * 3] + positions[b * 3] + positions[c * 3]) *
        ((positions[b * 3 + 1] - positions[a * 3 + 1]) * (positions[c * 3 + 2] - positions[a * 3 + 2]) -
          (positions[b * 3 + 2] - positions[a * 3 + 2]) * (positions[c * 3 + 1] - positions[a * 3 + 1]))
    }
    this.winding = volume < 0 ? -1 : 1
    this.feet = new Float32Array(this.count)
    this.across = edgeLinksOf(body.mesh)
  }

  get count(): number {
    return this.firsts[this.cuts.length]
  }

  /** The patch that holds a point of a face. Each row has an upright patch, then an inverted one, and so on. */
  patchAt(face: number, u: number, v: number): number {
    const cuts = this.cuts[face]
    const row = Math.min(cuts - 1, Math.floor(v * cuts))
    const column = Math.floor(u * cuts)
    const inRow = column * 2 + +(u * cuts - column + v * cuts - row > 1)
    return this.firsts[face] + row * (2 * cuts - row) + Math.min(inRow, 2 * (cuts - row) - 2)
  }

  /** The heaviest bone at the corner nearest to a point of a face. */
  boneAt(face: number, u: number, v: number): number {
    const { indices, skin } = this.body.mesh
    return skin.joints[indices[face * 3 + (1 - u - v >= Math.max(u, v) ? 0 : u >= v ? 1 : 2)] * INFLUENCES]
  }

  /** The faces with a corner that a bone moves most. */
  facesOf(bone: number): number[] {
    const { indices, skin } = this.body.mesh
    const faces: number[] = []
    for (let corner = 0; corner < indices.length; corner++) {
      const face = (corner / 3) | 0
      if (skin.joints[indices[corner] * INFLUENCES] === bone && faces.at(-1) !== face) faces.push(face)
    }
    return faces
  }

  /** Visits each patch of a face with the `u` and `v` of its centre. */
  eachPatch(face: number, visit: (patch: number, u: number, v: number) => void): void {
    const cuts = this.cuts[face]
    for (let row = 0, patch = this.firsts[face]; row < cuts; row++) {
      for (let inRow = 0; inRow < 2 * (cuts - row) - 1; inRow++) {
        const toCentre = ((inRow & 1) + 1) / 3
        visit(patch++, ((inRow >> 1) + toCentre) / cuts, (row + toCentre) / cuts)
      }
    }
  }

  /** Finds the feet of a face's patches, if that is not done yet, and returns its number of cuts. */
  prepare(face: number): number {
    if (this.feet[this.firsts[face]] === 0) this.findFeet(face)
    return this.cuts[face]
  }

  private findFeet(face: number): void {
    const { positions, indices } = this.body.mesh
    this.eachPatch(face, (patch, u, v) => {
      for (let axis = 0; axis < 3; axis++) this.point[axis] = interpolate(positions, indices, face, u, v, axis)
      this.feet[patch] = this.axes.footOf(this.boneAt(face, u, v), this.point)
    })
  }

  /** Where the path from a patch of a prepared face joins the bone axes. */
  footOf(patch: number): number {
    return this.feet[patch]
  }
}

const known = new WeakMap<Wearer['mesh'], SkinPatches>()

/** The patches of a body, made once. */
export function patchesOf(body: Wearer): SkinPatches {
  const patches = known.get(body.mesh) ?? new SkinPatches(body)
  known.set(body.mesh, patches)
  return patches
}
