/** Where a material's textures are, and which UVs each reads. */
import type { Cloth, GltfJson, Material, Texture, TextureSlot } from '../../../shared/model'

export const SPECULAR_GLOSSINESS = 'KHR_materials_pbrSpecularGlossiness'
export const VARIANTS = 'KHR_materials_variants'

/**
 * A copy of a material or an extension with each texture replaced, or left out where `map` gives nothing. glTF and its
 * extensions end the key of every texture with "Texture".
 */
export function mapTextures<T = Texture>(owner: object, map: (texture: T) => unknown): GltfJson {
  const entries = Object.entries(owner).map(([key, value]) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value) || key === 'extras') return [key, value]
    return [key, key.endsWith('Texture') ? map(value) : mapTextures(value, map)]
  })
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
}

/** Every texture of a material, of its extensions and of its variants. */
export function texturesOf(material: Material): Texture[] {
  const textures = material.variants?.flatMap((variant) => texturesOf(variant.material)) ?? []
  mapTextures(material, (texture) => textures.push(texture))
  return textures
}

/** A UV set by its number. The first stands in for one that the mesh lacks. */
export function uvSet({ uvs, attributes }: Pick<Cloth, 'uvs' | 'attributes'>, texCoord = 0): Float32Array {
  return attributes?.[`TEXCOORD_${texCoord}`]?.values ?? uvs
}

export const isMapped = (texture: Texture | undefined): boolean => Boolean(texture?.texCoord || texture?.transform)

/** For each wedge, the point of the image that its material's texture in `slot` shows there. */
export function mappedUvs(cloth: Cloth, materials: Material[], slot: TextureSlot): Float32Array {
  if (!materials.some((material) => isMapped(material[slot]))) return cloth.uvs
  const mapped = new Float32Array(cloth.uvs.length)
  const sets = materials.map((material) => uvSet(cloth, material[slot]?.texCoord))
  for (let corner = 0; corner < cloth.wedges.length; corner++) {
    const material = cloth.faceMaterials[(corner / 3) | 0]
    const { offset = [0, 0], rotation = 0, scale = [1, 1] } = materials[material]?.[slot]?.transform ?? {}
    const at = cloth.wedges[corner] * 2
    const uvs = sets[material] ?? cloth.uvs
    const [u, v] = [uvs[at] * scale[0], uvs[at + 1] * scale[1]]
    mapped[at] = offset[0] + Math.cos(rotation) * u + Math.sin(rotation) * v
    mapped[at + 1] = offset[1] - Math.sin(rotation) * u + Math.cos(rotation) * v
  }
  return mapped
}

/** A material whose base colour is about to be replaced, without what would show in its place. */
export function withOwnBaseColor({ extensions, ...material }: Material): Material {
  const { [SPECULAR_GLOSSINESS]: _, ...others } = extensions ?? {}
  return { ...material, ...(Object.keys(others).length > 0 && { extensions: others }) }
}

export function doubleSided(material: Material): Material {
  const variants = material.variants?.map((variant) => ({ ...variant, material: doubleSided(variant.material) }))
  return { ...material, doubleSided: true, ...(variants && { variants }) }
}
