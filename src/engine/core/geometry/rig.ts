import { mat4 } from 'gl-matrix'
import { INFLUENCES, type Pose, type Rig, type SkinnedMesh } from '../../../shared/model'

/** Takes glTF's space (Y up, facing +Z) to the engine's (Z up, facing -Y). */
export const GLTF_TO_ENGINE: mat4 = Float64Array.of(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1)

/** Takes the space of a rig's file to the engine's. */
export function fileToEngine(rig: Pick<Rig, 'toEngine'>): mat4 {
  return rig.toEngine ?? GLTF_TO_ENGINE
}

/** The matrix of one node in a packed array, as a view. */
export function matrixAt<T extends Float32Array | Float64Array>(matrices: T, node: number): T {
  return matrices.subarray(node * 16, node * 16 + 16) as T
}

export function clonePose({ translations, rotations, scales }: Pose): Pose {
  return { translations: translations.slice(), rotations: rotations.slice(), scales: scales.slice() }
}

/** For each node, the matrix from its own space to engine space. */
export function worldMatrices(rig: Rig, pose: Pose = rig.rest): Float64Array {
  const world = new Float64Array(rig.names.length * 16)
  for (let node = 0; node < rig.names.length; node++) {
    const matrix = matrixAt(world, node)
    mat4.fromRotationTranslationScale(
      matrix,
      pose.rotations.subarray(node * 4, node * 4 + 4),
      pose.translations.subarray(node * 3, node * 3 + 3),
      pose.scales.subarray(node * 3, node * 3 + 3),
    )
    const parent = rig.parents[node]
    mat4.multiply(matrix, parent < 0 ? fileToEngine(rig) : matrixAt(world, parent), matrix)
  }
  return world
}

/** For each node, the matrix that takes a point from the rest pose to `pose`, both in engine space. */
export function skinMatrices(rig: Rig, pose: Pose): Float64Array {
  const matrices = worldMatrices(rig, pose)
  const fromRest = inverseRestMatrices(rig)
  for (let node = 0; node < rig.names.length; node++) {
    const matrix = matrixAt(matrices, node)
    mat4.multiply(matrix, matrix, matrixAt(fromRest, node))
  }
  return matrices
}

const inverseRests = new WeakMap<Rig, Float64Array>()

function inverseRestMatrices(rig: Rig): Float64Array {
  const known = inverseRests.get(rig)
  if (known) return known
  const matrices = worldMatrices(rig)
  for (let node = 0; node < rig.names.length; node++) mat4.invert(matrixAt(matrices, node), matrixAt(matrices, node))
  inverseRests.set(rig, matrices)
  return matrices
}

/** Linear blend skinning, as the game does it. Writes into `target` and returns it. */
export function poseMesh(
  { positions, skin, binding }: Omit<SkinnedMesh, 'indices'>,
  matrices: Float64Array,
  target: Float32Array = new Float32Array(positions.length),
): Float32Array {
  if (binding) {
    const fromBind = new Float64Array(matrices.length)
    for (let node = 0; node * 16 < matrices.length; node++) {
      mat4.multiply(matrixAt(fromBind, node), matrixAt(matrices, node), matrixAt(binding.toRest, node))
    }
    return poseMesh({ positions: binding.positions, skin }, fromBind, target)
  }
  const { joints, weights } = skin
  for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
    const x = positions[vertex * 3]
    const y = positions[vertex * 3 + 1]
    const z = positions[vertex * 3 + 2]
    let outX = 0
    let outY = 0
    let outZ = 0
    for (let slot = vertex * INFLUENCES; slot < (vertex + 1) * INFLUENCES; slot++) {
      const weight = weights[slot]
      if (weight === 0) break
      const m = joints[slot] * 16
      outX += weight * (matrices[m] * x + matrices[m + 4] * y + matrices[m + 8] * z + matrices[m + 12])
      outY += weight * (matrices[m + 1] * x + matrices[m + 5] * y + matrices[m + 9] * z + matrices[m + 13])
      outZ += weight * (matrices[m + 2] * x + matrices[m + 6] * y + matrices[m + 10] * z + matrices[m + 14])
    }
    target[vertex * 3] = outX
    target[vertex * 3 + 1] = outY
    target[vertex * 3 + 2] = outZ
  }
  return target
}
