import type { Garment, Material } from '../../../shared/model'
import { decodeImage } from '../../core/image/image'

/** A blended surface with this much alpha changes no pixel by more than a step or two of 255. */
const SOLID_ALPHA = 0.995

/** Exporters often mark solid cloth as blended. This marks each material that lets no light through as opaque, and the rest as blended. */
export async function withSolidMaterials(garment: Garment): Promise<Garment> {
  const materials: Material[] = []
  for (const [index, material] of garment.materials.entries()) {
    let solid = true
    for (const each of [material, ...(material.variants ?? []).map((variant) => variant.material)]) {
      solid &&= await isSolid(each, leastVertexAlpha(garment, index))
    }
    materials.push({ ...material, alphaMode: solid ? 'OPAQUE' : 'BLEND' })
  }
  return { ...garment, materials }
}

function leastVertexAlpha({ parts }: Garment, material: number): number {
  let least = 1
  for (const { wedges, faceMaterials, attributes } of parts.map((part) => part.mesh)) {
    if (attributes?.COLOR_0?.size !== 4) continue
    for (const [corner, wedge] of wedges.entries()) {
      if (faceMaterials[(corner / 3) | 0] === material)
        least = Math.min(least, attributes.COLOR_0.values[wedge * 4 + 3])
    }
  }
  return least
}

async function isSolid(material: Material, vertexAlpha: number): Promise<boolean> {
  const { alphaMode, alphaCutoff = 0.5, baseColor, baseColorTexture, extensions } = material
  if ((extensions?.KHR_materials_transmission as { transmissionFactor?: number })?.transmissionFactor) return false
  if (alphaMode === 'OPAQUE') return true
  let least = 255
  if (baseColorTexture) {
    const { data } = await decodeImage(baseColorTexture.bytes, { name: baseColorTexture.name, asStored: true })
    for (let i = 3; i < data.length; i += 4) if (data[i] < least) least = data[i]
  }
  return (least / 255) * baseColor[3] * vertexAlpha >= (alphaMode === 'MASK' ? alphaCutoff : SOLID_ALPHA)
}
