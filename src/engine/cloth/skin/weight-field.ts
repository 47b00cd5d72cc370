import { INFLUENCES, type Skin } from '../../../shared/model'
import type { SurfacePoint } from '../../core/geometry/triangle'

/**
 * Skin weights with any number of bones for each vertex, as a dense matrix: a row for each vertex and a column for each
 * of `bones`.
 */
export class WeightField {
  constructor(
    readonly bones: number[],
    readonly count: number,
    readonly values: Float32Array = new Float32Array(count * bones.length),
  ) {}

  /** A field of zeros whose columns are the rig's nodes, in order. */
  static overRig(nodes: number, count: number): WeightField {
    return new WeightField(
      Array.from({ length: nodes }, (_, node) => node),
      count,
    )
  }

  row(vertex: number): Float32Array {
    return this.values.subarray(vertex * this.bones.length, (vertex + 1) * this.bones.length)
  }

  /** Adds a share of the weights that a skinned mesh has at a point. Needs a field from `overRig`. */
  addFrom(
    vertex: number,
    skin: Skin,
    indices: Uint32Array,
    at: Pick<SurfacePoint, 'face' | 'u' | 'v'>,
    share = 1,
  ): void {
    const row = vertex * this.bones.length
    for (let corner = 0; corner < 3; corner++) {
      const cornerShare = share * (corner === 0 ? 1 - at.u - at.v : corner === 1 ? at.u : at.v)
      const first = indices[at.face * 3 + corner] * INFLUENCES
      for (let slot = first; slot < first + INFLUENCES; slot++) {
        this.values[row + skin.joints[slot]] += skin.weights[slot] * cornerShare
      }
    }
  }

  /** The same weights without the columns that nothing uses. */
  compacted(): WeightField {
    const width = this.bones.length
    const isUsed = new Uint8Array(width)
    for (let first = 0; first < this.values.length; first += width) {
      for (let column = 0; column < width; column++) if (this.values[first + column] > 0) isUsed[column] = 1
    }
    const columns = this.bones.map((_, column) => column).filter((column) => isUsed[column])
    const field = new WeightField(
      columns.map((column) => this.bones[column]),
      this.count,
    )
    for (let vertex = 0, i = 0; vertex < this.count; vertex++) {
      for (let kept = 0; kept < columns.length; kept++) field.values[i++] = this.values[vertex * width + columns[kept]]
    }
    return field
  }

  /**
   * Cuts each row down to its four heaviest bones, in place, and returns them. The fifth's weight is taken off the
   * others first, so that a bone fades to nothing before another takes its slot, and the cut leaves no step.
   */
  limit(): Skin {
    const width = this.bones.length
    const { values } = this
    const skin = {
      joints: new Uint16Array(this.count * INFLUENCES),
      weights: new Float32Array(this.count * INFLUENCES),
    }
    const columns = new Int32Array(INFLUENCES + 1)
    const shares = new Float64Array(INFLUENCES + 1)
    for (let vertex = 0; vertex < this.count; vertex++) {
      rankHeaviest(values, vertex * width, width, columns, shares)
      const floor = Math.min(shares[INFLUENCES], shares[0] / 2)
      let total = 0
      for (let slot = 0; slot < INFLUENCES; slot++) {
        shares[slot] = shares[slot] - floor > NEGLIGIBLE ? shares[slot] - floor : 0
        total += shares[slot]
      }
      for (let i = vertex * width; i < (vertex + 1) * width; i++) values[i] = 0
      for (let slot = 0; slot < INFLUENCES && shares[slot] > 0; slot++) {
        values[vertex * width + columns[slot]] = shares[slot] / total
        skin.joints[vertex * INFLUENCES + slot] = this.bones[columns[slot]]
        skin.weights[vertex * INFLUENCES + slot] = shares[slot] / total
      }
    }
    return skin
  }
}

const NEGLIGIBLE = 1e-4

/** Fills `columns` and `shares` with the largest positive entries of a row, largest first; -1 and 0 past the last. */
export function rankHeaviest(
  values: Float32Array,
  first: number,
  width: number,
  columns: Int32Array,
  shares: Float64Array,
): void {
  const last = columns.length - 1
  for (let slot = 0; slot <= last; slot++) {
    columns[slot] = -1
    shares[slot] = 0
  }
  for (let column = 0; column < width; column++) {
    const share = values[first + column]
    if (share <= shares[last]) continue
    let slot = last
    for (; slot > 0 && shares[slot - 1] < share; slot--) {
      columns[slot] = columns[slot - 1]
      shares[slot] = shares[slot - 1]
    }
    columns[slot] = column
    shares[slot] = share
  }
}
