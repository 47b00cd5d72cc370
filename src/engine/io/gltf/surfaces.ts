import type { mat4 } from 'gl-matrix'
import { type Cloth, INFLUENCES, type Skin } from '../../../shared/model'
import { compactIndices, concat, gather } from '../../core/geometry/cloth'
import { windFor } from './assemble'
import type { Surface } from './scene'

/** A mesh's surfaces, with those that use one list of vertices put together. */
export function sharingVertices(surfaces: Surface[]): Surface[][] {
  const groups = new Map<number, Surface[]>()
  for (const surface of surfaces) {
    const group = groups.get(surface.positionAccessor)
    if (group) group.push(surface)
    else groups.set(surface.positionAccessor, [surface])
  }
  return [...groups.values()]
}

/** Surfaces that share their vertices as one cloth, at the `positions` that `matrix` has put them in. */
export function clothOf(group: Surface[], positions: Float32Array, matrix: mat4): Cloth {
  const faceMaterials = concat(group.map(({ indices, material }) => new Uint16Array(indices.length / 3).fill(material)))
  if (group.length === 1) {
    const indices = windFor(group[0].indices, matrix)
    return { positions, indices, wedges: indices, uvs: group[0].uvs, faceMaterials }
  }
  let wedgeCount = 0
  const split = group.map((surface) => {
    const { indices, kept } = compactIndices(surface.indices, positions.length / 3)
    const wedges = indices.map((wedge) => wedge + wedgeCount)
    wedgeCount += kept.length
    return { wedges, uvs: gather(surface.uvs, 2, kept) }
  })
  return {
    positions,
    indices: windFor(concat(group.map((surface) => surface.indices)), matrix),
    wedges: windFor(concat(split.map((surface) => surface.wedges)), matrix),
    uvs: concat(split.map((surface) => surface.uvs)),
    faceMaterials,
  }
}

export function gatherSkin({ joints, weights }: Skin, vertices: Uint32Array): Skin {
  return { joints: gather(joints, INFLUENCES, vertices), weights: gather(weights, INFLUENCES, vertices) }
}
