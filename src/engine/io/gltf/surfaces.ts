/** Takes a mesh's primitives from their own space to where the file shows them. */
import { mat3, type mat4 } from 'gl-matrix'
import { type Cloth, INFLUENCES, type Skin } from '../../../shared/model'
import { joinAttributes, turnAttributes } from '../../core/geometry/attributes'
import { compactIndices, concat, gather, gatherWedges, wedgeVertices } from '../../core/geometry/cloth'
import { countUpTo } from '../../core/geometry/join'
import { turnVectors } from '../../core/geometry/local-deformation'
import { matrixAt, poseMesh } from '../../core/geometry/rig'
import { sameMatrix, transformPoints, windFor } from './assemble'
import type { PrimitiveMesh } from './primitive'

/** Surfaces that share their vertices as one cloth, moved by `matrix`. */
export function placedCloth(group: PrimitiveMesh[], matrix: mat4): Cloth {
  const cloth = joinSurfaces(group)
  const turned = turnedCloth(cloth, matrix, mat3.fromMat4([], matrix), new Uint8Array(cloth.positions.length / 3))
  return { ...turned, positions: transformPoints(cloth.positions, matrix) }
}

/**
 * Joins surfaces as `placedCloth` does, but moves them by a matrix for each of `bones`. The first one's tells whether
 * the mesh is mirrored.
 */
export function skinnedCloth(group: PrimitiveMesh[], skin: Skin, matrices: Float64Array, bones: number[]): Cloth {
  const cloth = joinSurfaces(group)
  const count = cloth.positions.length / 3
  const main = matrixAt(matrices, bones[0] ?? 0)
  const turned = bones.every((bone) => sameMatrix(matrixAt(matrices, bone), main))
    ? turnedCloth(cloth, main, mat3.fromMat4([], main), new Uint8Array(count))
    : turnedCloth(cloth, main, blendedTurns(skin, matrices), countUpTo(count))
  return { ...turned, positions: poseMesh({ positions: cloth.positions, skin }, matrices) }
}

/** For each vertex, the 3x3 part of its bones' matrices, blended by its weights. */
function blendedTurns(skin: Skin, matrices: Float64Array): Float32Array {
  const blended = new Float32Array((skin.weights.length / INFLUENCES) * 9)
  for (let slot = 0; slot < skin.weights.length; slot++) {
    const weight = skin.weights[slot]
    if (weight === 0) continue
    const to = ((slot / INFLUENCES) | 0) * 9
    const from = skin.joints[slot] * 16
    for (let i = 0; i < 9; i++) blended[to + i] += weight * matrices[from + i + ((i / 3) | 0)]
  }
  return blended
}

function turnedCloth(cloth: Cloth, main: mat4, matrices: ArrayLike<number>, ofVertex: Uint8Array | Uint32Array): Cloth {
  const ofWedge = cloth.wedges === cloth.indices ? ofVertex : gather(ofVertex, 1, wedgeVertices(cloth))
  return {
    ...cloth,
    indices: windFor(cloth.indices, main),
    wedges: windFor(cloth.wedges, main),
    attributes: turnAttributes(cloth.attributes, matrices, ofWedge),
    targets: cloth.targets?.map(({ name, positions }) => ({
      name,
      positions: turnVectors(positions, { kind: 'offset' }, matrices, ofVertex),
    })),
  }
}

function joinSurfaces(group: PrimitiveMesh[]): Cloth {
  const [{ skin, ...first }] = group
  if (group.length === 1) return first
  let wedgeCount = 0
  const split = group.map((surface) => {
    const { indices, kept } = compactIndices(surface.indices, first.positions.length / 3)
    const wedges = indices.map((wedge) => wedge + wedgeCount)
    wedgeCount += kept.length
    return { wedges, ...gatherWedges(surface, kept) }
  })
  return {
    ...first,
    indices: concat(group.map((surface) => surface.indices)),
    faceMaterials: concat(group.map((surface) => surface.faceMaterials)),
    wedges: concat(split.map((surface) => surface.wedges)),
    uvs: concat(split.map((surface) => surface.uvs)),
    attributes: joinAttributes(split),
  }
}

export function gatherSkin({ joints, weights }: Skin, vertices: Uint32Array): Skin {
  return { joints: gather(joints, INFLUENCES, vertices), weights: gather(weights, INFLUENCES, vertices) }
}
