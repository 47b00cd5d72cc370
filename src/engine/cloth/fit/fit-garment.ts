import type { Body, Garment, Mesh, Part } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { joinMeshes } from '../../core/geometry/join'
import { replacesSkin } from '../../core/geometry/replaced-skin'
import { solidOf } from '../../core/geometry/solid'
import { PushOut } from './push-out'
import { splitTrappings } from './trappings'

/**
 * The garment with its cloth at least `offset_mm` from the skin, and each layer outside those below it. `inner` is the
 * cloth of other garments, which lies below every layer.
 */
export function fitGarment(
  garment: Garment,
  body: Body,
  settings: Record<string, { offset_mm: number }>,
  inner: { mesh: Mesh }[] = [],
): Garment {
  const cloth = garment.parts.filter((part) => part.kind === 'cloth').sort((a, b) => a.layer - b.layer)
  if (cloth.length === 0) return garment
  const { mesh: joined, vertices, partOfVertex, partOfFace } = joinMeshes(cloth.map((part) => part.mesh))
  const mesh = { positions: joined.positions.slice(), indices: joined.indices }
  const split = splitTrappings(body.mesh)
  for (const layer of new Set(cloth.map((part) => part.layer))) {
    const partOffsets = cloth.map((part) =>
      part.layer === layer && !replacesSkin(part) ? settings[part.name].offset_mm / 1000 : -Infinity,
    )
    if (partOffsets.every((offset) => offset < 0)) continue
    const offsets = new Float32Array(partOfVertex.length)
    for (let vertex = 0; vertex < offsets.length; vertex++) offsets[vertex] = partOffsets[partOfVertex[vertex]]
    const lowerFaces = partOfFace.indexOf(cloth.findIndex((part) => part.layer === layer))
    const lower = lowerFaces > 0 ? [{ ...mesh, indices: mesh.indices.subarray(0, lowerFaces * 3) }] : []
    if (split) new PushOut(mesh, offsets, solidOf(split.base), [split.trappings]).run()
    new PushOut(mesh, offsets, solidOf(body.mesh), [...inner.map((part) => part.mesh), ...lower]).run()
  }
  const moved = (part: Part): Part => ({
    ...part,
    mesh: { ...part.mesh, positions: gather(mesh.positions, 3, vertices[cloth.indexOf(part)]) },
  })
  return { ...garment, parts: garment.parts.map((part) => (part.kind === 'cloth' ? moved(part) : part)) }
}
