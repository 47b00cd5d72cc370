/**
 * How a mesh turned and stretched round each vertex between two sets of positions: a least-squares fit of the
 * deformation gradient of Sumner and Popović, "Deformation Transfer for Triangle Meshes" (2004).
 */
import { mat3 } from 'gl-matrix'

/** For each vertex, a column-major 3x3 matrix. It is exactly the identity where no face round the vertex moved. */
export function localDeformations(indices: Uint32Array, from: Float32Array, to: Float32Array): Float32Array {
  // A matrix is `moved` times the inverse of `spread`. Both add up products of the vectors of the faces round a vertex.
  const moved = new Float64Array(from.length * 3)
  const spread = new Float64Array(from.length * 3)
  const hasMoved = new Uint8Array(from.length / 3)
  const before = new Float64Array(9)
  const after = new Float64Array(9)
  for (let corner = 0; corner < indices.length; corner += 3) {
    faceVectors(before, indices, corner, from)
    faceVectors(after, indices, corner, to)
    const a = indices[corner]
    const b = indices[corner + 1]
    const c = indices[corner + 2]
    for (let column = 0, i = 0; column < 3; column++) {
      const first = before[column]
      const second = before[3 + column]
      const third = before[6 + column]
      for (let row = 0; row < 3; row++, i++) {
        const ofMoved = after[row] * first + after[3 + row] * second + after[6 + row] * third
        const ofSpread = before[row] * first + before[3 + row] * second + before[6 + row] * third
        moved[a * 9 + i] += ofMoved
        moved[b * 9 + i] += ofMoved
        moved[c * 9 + i] += ofMoved
        spread[a * 9 + i] += ofSpread
        spread[b * 9 + i] += ofSpread
        spread[c * 9 + i] += ofSpread
        if (ofMoved !== ofSpread) hasMoved[a] = hasMoved[b] = hasMoved[c] = 1
      }
    }
  }
  const matrices = new Float32Array(moved.length)
  for (let vertex = 0, at = 0; at < matrices.length; vertex++, at += 9) {
    for (let i = 0; i < 9; i++) {
      before[i] = spread[at + i]
      after[i] = moved[at + i]
    }
    if (hasMoved[vertex] && mat3.invert(before, before)) {
      mat3.multiply(after, after, before)
      for (let i = 0; i < 9; i++) matrices[at + i] = after[i]
    } else matrices[at] = matrices[at + 4] = matrices[at + 8] = 1
  }
  return matrices
}

/** Two edges of a face, and its normal at a length that scales as they do. */
function faceVectors(out: Float64Array, indices: Uint32Array, corner: number, positions: Float32Array): void {
  for (let axis = 0; axis < 3; axis++) {
    const origin = positions[indices[corner] * 3 + axis]
    out[axis] = positions[indices[corner + 1] * 3 + axis] - origin
    out[3 + axis] = positions[indices[corner + 2] * 3 + axis] - origin
  }
  const x = out[1] * out[5] - out[2] * out[4]
  const y = out[2] * out[3] - out[0] * out[5]
  const z = out[0] * out[4] - out[1] * out[3]
  const length = Math.sqrt(Math.sqrt(x * x + y * y + z * z)) || 1
  out[6] = x / length
  out[7] = y / length
  out[8] = z / length
}

/** A normal stays square to the surface and a tangent stays in it, both at unit length. An offset stretches with it. */
export type VectorKind = 'normal' | 'tangent' | 'offset'

/**
 * Vectors of `size` numbers, of which the first three are turned by the 3x3 matrix that `matrixOf` names for each.
 * A zero vector stays zero.
 */
export function turnVectors(
  vectors: Float32Array,
  { kind, size = 3 }: { kind: VectorKind; size?: number },
  matrices: ArrayLike<number>,
  matrixOf: ArrayLike<number>,
): Float32Array {
  const turned = vectors.slice()
  const m = new Float64Array(9)
  let loaded = -1
  let hand = 1
  for (let row = 0, at = 0; at < vectors.length; row++, at += size) {
    const first = matrixOf[row] * 9
    if (first !== loaded) {
      loaded = first
      for (let i = 0; i < 9; i++) m[i] = matrices[first + i]
      hand = kind !== 'offset' && mat3.determinant(m) < 0 ? -1 : 1
      if (kind === 'normal') mat3.transpose(m, mat3.adjoint(m, m))
    }
    const x = m[0] * vectors[at] + m[3] * vectors[at + 1] + m[6] * vectors[at + 2]
    const y = m[1] * vectors[at] + m[4] * vectors[at + 1] + m[7] * vectors[at + 2]
    const z = m[2] * vectors[at] + m[5] * vectors[at + 1] + m[8] * vectors[at + 2]
    const scale = kind === 'offset' ? 1 : (kind === 'normal' ? hand : 1) / (Math.sqrt(x * x + y * y + z * z) || 1)
    turned[at] = x * scale
    turned[at + 1] = y * scale
    turned[at + 2] = z * scale
    if (size === 4) turned[at + 3] *= hand
  }
  return turned
}
