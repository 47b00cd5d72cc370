import type { Garment, Material } from '../../../shared/model'
import { decodeImage } from '../../core/image/image'

/** A blended surface with this much alpha changes no pixel by more than a step or two of 255. */
const SOLID_ALPHA = 0.995

/** Exporters often mark solid cloth as blended. This marks as opaque each material that lets no light through. */
export async function withSolidMaterials(garment: Garment): Promise<Garment> {
  const materials: Material[] = []
  for (const material of garment.materials) {
    materials.push((await isSolid(material)) ? { ...material, alphaMode: 'OPAQUE' } : material)
  }
  return { ...garment, materials }
}

async function isSolid({ alphaMode, alphaCutoff = 0.5, baseColor, baseColorTexture }: Material): Promise<boolean> {
  if (alphaMode === 'OPAQUE') return true
  let least = 255
  if (baseColorTexture) {
    const { data } = await decodeImage(baseColorTexture.bytes, { name: baseColorTexture.name, asStored: true })
    for (let i = 3; i < data.length; i += 4) if (data[i] < least) least = data[i]
  }
  return (least / 255) * baseColor[3] >= (alphaMode === 'MASK' ? alphaCutoff : SOLID_ALPHA)
}
