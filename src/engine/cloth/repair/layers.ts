import type { Body, Mesh } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { dressed, type InnerCloth } from '../../core/geometry/dressed'
import { countUpTo } from '../../core/geometry/join'
import { gatherSkin } from '../../io/gltf/surfaces'
import type { PartRules } from '../skin/part-rules'
import { type Transfer, transferWeights } from '../skin/transfer'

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

/** Each layer takes its weights from what it lies on: the layers below it, the inner garments or the skin. */
export function transferByLayer(
  mesh: Mesh,
  body: Body,
  inner: InnerCloth[],
  rulesOf: (vertex: number) => PartRules,
  layerOf: (vertex: number) => number,
): Transfer {
  const first = transferWeights(mesh, body, rulesOf, dressed(body, inner))
  let { field } = first
  for (const { layer, below } of splitLayers(mesh, layerOf).slice(1)) {
    const skin = field.limit()
    const settled = Array.from({ length: field.count }, (_, vertex) =>
      layerOf(vertex) < layer
        ? { ...rulesOf(vertex), given: gatherSkin(skin, Uint32Array.of(vertex)) }
        : rulesOf(vertex),
    )
    const under = dressed(body, [...inner, { mesh: { positions: mesh.positions, indices: below }, skin }])
    field = transferWeights(mesh, body, (vertex) => settled[vertex], under).field
  }
  return { ...first, field }
}
