import { type Body, INFLUENCES } from '../../../shared/model'
import { gather, selectFaces } from './cloth'

/** The body with all that its file shows, hair, eyes and clothes too. Draw and copy this one, and measure the other. */
export function wholeBody(body: Body): Body {
  const { whole, ...rest } = body
  return whole ? { ...rest, mesh: whole.mesh } : body
}

/** A value for each vertex of the skin, renumbered for the whole body. Other vertices get zero. */
export function onWholeBody({ mesh, whole }: Body, values: Float32Array): Float32Array {
  if (!whole) return values
  const spread = new Float32Array(whole.mesh.positions.length / 3)
  const corners = gather(whole.mesh.indices, 3, whole.skinFaces)
  for (const [corner, vertex] of corners.entries()) spread[vertex] = values[mesh.indices[corner]]
  return spread
}

/** The chosen faces of a body's mesh, with their weights. */
export function selectSkinnedFaces({ skin, binding, ...mesh }: Body['mesh'], faces: ArrayLike<number>): Body['mesh'] {
  const { cloth, vertices } = selectFaces(mesh, faces)
  return {
    ...cloth,
    skin: { joints: gather(skin.joints, INFLUENCES, vertices), weights: gather(skin.weights, INFLUENCES, vertices) },
    ...(binding && { binding: { ...binding, positions: gather(binding.positions, 3, vertices) } }),
  }
}
