import { type Body, INFLUENCES, type Part } from '../../../shared/model'
import { gather, selectFaces } from '../../core/geometry/cloth'

/** The body's faces whose centres lie between two heights, with the body's weights; nothing if there are none. */
export function cutBodyShell(
  { mesh }: Body,
  [low, high]: [number, number],
): Pick<Part, 'mesh' | 'skin' | 'binding'> | undefined {
  const { positions, indices, skin, binding } = mesh
  const heightOf = (corner: number): number => positions[indices[corner] * 3 + 2]
  const faces: number[] = []
  for (let corner = 0; corner < indices.length; corner += 3) {
    const height = (heightOf(corner) + heightOf(corner + 1) + heightOf(corner + 2)) / 3
    if (height >= low && height <= high) faces.push(corner / 3)
  }
  if (faces.length === 0) return undefined
  const { cloth, vertices } = selectFaces(mesh, faces)
  return {
    mesh: cloth,
    skin: { joints: gather(skin.joints, INFLUENCES, vertices), weights: gather(skin.weights, INFLUENCES, vertices) },
    ...(binding && { binding: { ...binding, positions: gather(binding.positions, 3, vertices) } }),
  }
}
