/** The cloth in one pose at a time, with what the solver needs to pull a move in that pose back to the rest pose. */
import { INFLUENCES } from '../../../shared/model'
import type { WornCloth } from './worn-cloth'

export class PosedCloth {
  /** With the shapes, and under plain skinning. */
  readonly positions: Float32Array
  readonly skinned: Float32Array
  readonly outward: Float32Array
  /** Each vertex's blend of its bones' matrices, 3 by 3, by columns. */
  readonly turns: Float32Array

  constructor(private readonly cloth: WornCloth) {
    const { length } = cloth.mesh.positions
    this.positions = new Float32Array(length)
    this.skinned = new Float32Array(length)
    this.outward = new Float32Array(length)
    this.turns = new Float32Array(length * 3)
  }

  /** Skins the cloth with `offsets` added to it at rest. */
  setPose(matrices: Float64Array, offsets: Float32Array): void {
    const { positions, outward, skinned, turns } = this
    const { mesh, outward: restOutward } = this.cloth
    const { joints, weights } = mesh.skin
    const rest = mesh.positions
    for (let vertex = 0, at = 0; at < rest.length; vertex++, at += 3) {
      for (let row = 0; row < 3; row++) {
        let x = 0
        let y = 0
        let z = 0
        let shift = 0
        for (let slot = vertex * INFLUENCES; slot < (vertex + 1) * INFLUENCES; slot++) {
          const weight = weights[slot]
          const m = joints[slot] * 16 + row
          x += weight * matrices[m]
          y += weight * matrices[m + 4]
          z += weight * matrices[m + 8]
          shift += weight * matrices[m + 12]
        }
        turns[at * 3 + row] = x
        turns[at * 3 + 3 + row] = y
        turns[at * 3 + 6 + row] = z
        const plain = x * rest[at] + y * rest[at + 1] + z * rest[at + 2] + shift
        skinned[at + row] = plain
        positions[at + row] = plain + x * offsets[at] + y * offsets[at + 1] + z * offsets[at + 2]
        outward[at + row] = x * restOutward[at] + y * restOutward[at + 1] + z * restOutward[at + 2]
      }
    }
  }
}
