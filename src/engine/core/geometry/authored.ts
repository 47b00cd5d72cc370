/** Turns what an artist authored for one shape of the cloth, its normals, tangents and morph targets, to the shape that it has now. */
import type { Cloth } from '../../../shared/model'
import { turnAttributes } from './attributes'
import { gather, wedgeVertices } from './cloth'
import { joinMeshes } from './join'
import { localDeformations, turnVectors } from './local-deformation'

/** A morph target's offsets can be many edges long, so they follow the mean turn of this many rings of faces. */
const SMOOTHING_RINGS = 8

/** The cloth with its vector attributes as they are for its present positions. */
export function withTurnedAttributes<T extends Cloth>(cloth: T): T {
  if (!cloth.authoredPositions) return cloth
  const matrices = localDeformations(cloth.indices, cloth.authoredPositions, cloth.positions)
  const attributes = turnAttributes(cloth.attributes, matrices, wedgeVertices(cloth))
  return { ...cloth, attributes, authoredPositions: undefined }
}

/**
 * Takes morph targets from the authored shape to the present one. It is done once, when the source has been placed and
 * refitted. The cloths are turned as one, so that no target opens a seam between them.
 */
export function withTurnedTargets(cloths: Cloth[]): Cloth[] {
  if (!cloths.some((cloth) => cloth.targets)) return cloths
  const { mesh, vertices } = joinMeshes(cloths)
  const authored = new Float32Array(mesh.positions.length)
  cloths.forEach(({ positions, authoredPositions = positions }, part) => {
    for (const [own, vertex] of vertices[part].entries()) authored.set(gather(authoredPositions, 3, [own]), vertex * 3)
  })
  let matrices = localDeformations(mesh.indices, authored, mesh.positions)
  for (let ring = 0; ring < SMOOTHING_RINGS; ring++) matrices = smoothed(matrices, mesh.indices)
  return cloths.map((cloth, part) => ({
    ...cloth,
    targets: cloth.targets?.map((target) => ({
      ...target,
      positions: turnVectors(target.positions, { kind: 'offset' }, matrices, vertices[part]),
    })),
  }))
}

function smoothed(matrices: Float32Array, indices: Uint32Array): Float32Array {
  const sums = new Float32Array(matrices.length)
  const counts = new Float32Array(matrices.length / 9)
  for (let corner = 0; corner < indices.length; corner++) {
    const next = indices[corner % 3 === 2 ? corner - 2 : corner + 1]
    for (let i = 0; i < 9; i++)
      sums[indices[corner] * 9 + i] += matrices[indices[corner] * 9 + i] + matrices[next * 9 + i]
    counts[indices[corner]] += 2
  }
  return sums.map((sum, i) => sum / (counts[(i / 9) | 0] || 1))
}
