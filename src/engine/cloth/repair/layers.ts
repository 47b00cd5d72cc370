import { INFLUENCES, type Mesh, type SkinnedMesh, type Wearer } from '../../../shared/model'
import { compactIndices, concat, gather } from '../../core/geometry/cloth'
import { countUpTo } from '../../core/geometry/join'
import { mergeMeshes } from '../../core/geometry/mesh'
import { outwardSides } from '../../core/geometry/outward-sides'
import { solidOf } from '../../core/geometry/solid'
import { piecesOf } from '../../core/geometry/topology'

/** The indices of a layer's faces, and of all the faces below it. */
export interface Layer {
  layer: number
  own: Uint32Array
  below: Uint32Array
}

/** From the innermost outward. A face on a seam between two layers is in the higher. */
export function splitLayers({ indices }: Mesh, layerOf: (vertex: number) => number): Layer[] {
  const faces = countUpTo(indices.length / 3)
  const ofFace = Array.from(faces, (face) =>
    Math.max(layerOf(indices[face * 3]), layerOf(indices[face * 3 + 1]), layerOf(indices[face * 3 + 2])),
  )
  const where = (holds: (layer: number) => boolean): Uint32Array =>
    gather(
      indices,
      3,
      faces.filter((face) => holds(ofFace[face])),
    )
  return [...new Set(ofFace)]
    .sort((a, b) => a - b)
    .map((layer) => ({ layer, own: where((other) => other === layer), below: where((other) => other < layer) }))
}

/** The body with cloth as a second skin. Wound outward, even an open sleeve has an inside by winding number. */
export function wearing(body: Wearer, cloth: SkinnedMesh): Wearer {
  if (cloth.indices.length === 0) return body
  const { indices, kept } = compactIndices(cloth.indices, cloth.positions.length / 3)
  const worn = { positions: gather(cloth.positions, 3, kept), indices }
  const { count, ofVertex } = piecesOf(indices, kept.length)
  const votes = new Int32Array(count)
  for (const [face, side] of outwardSides(worn, solidOf(body.mesh)).entries())
    votes[ofVertex[indices[face * 3]]] += side
  for (let corner = 0; corner < indices.length; corner += 3) {
    if (votes[ofVertex[indices[corner]]] < 0) indices.subarray(corner, corner + 3).reverse()
  }
  const skin = {
    joints: concat([body.mesh.skin.joints, gather(cloth.skin.joints, INFLUENCES, kept)]),
    weights: concat([body.mesh.skin.weights, gather(cloth.skin.weights, INFLUENCES, kept)]),
  }
  return { rig: body.rig, mesh: { ...mergeMeshes([body.mesh, worn]), skin } }
}
