import { basename } from 'node:path'
import type { GLTF } from '@gltf-transform/core'
import { describeProblem, toProblem } from '../../../shared/errors'
import type { Material, Texture, Vec3 } from '../../../shared/model'
import { textureOf } from '../../core/image/image'
import { damaged, entry, type GltfFile, givenName, viewBytes } from './file'

export type Note = (message: string) => void

const TEXTURE_SLOTS = [
  'baseColorTexture',
  'normalTexture',
  'metallicRoughnessTexture',
  'emissiveTexture',
  'occlusionTexture',
] as const
type TextureSlot = (typeof TEXTURE_SLOTS)[number]

const ALPHA_MODES = ['OPAQUE', 'MASK', 'BLEND']

/** Which UV set a texture reads, and its KHR_texture_transform. */
export interface UvMapping {
  texCoord: number
  offset: number[]
  rotation: number
  scale: number[]
}

interface SpecularGlossiness {
  diffuseFactor?: number[]
  diffuseTexture?: GLTF.ITextureInfo
  glossinessFactor?: number
}

/** The one mapping that a material's UVs are baked for: that of its most visible texture. */
export function materialMapping(file: GltfFile, index: number | undefined): UvMapping {
  return mappingOf(index === undefined ? undefined : texturesOf(entry(file, 'materials', index))[0]?.info)
}

/** `undefined` stands for the material of a primitive that names none. */
export async function readMaterials(file: GltfFile, indices: (number | undefined)[], note: Note): Promise<Material[]> {
  const images = new Map<number | undefined, Texture | undefined>()
  const materials: Material[] = []
  for (const index of indices) {
    const source = index === undefined ? PLAIN : entry(file, 'materials', index)
    const material = factorsOf(file, source, givenName(source) ?? `Material_${index}`)
    const mapping = JSON.stringify(materialMapping(file, index))
    for (const { slot, info } of texturesOf(source)) {
      if (JSON.stringify(mappingOf(info)) !== mapping) {
        note(`Material ${material.name}: ${slot} is left out, because its UVs differ from the main texture's.`)
        continue
      }
      const image = imageOf(entry(file, 'textures', info.index))
      if (!images.has(image)) images.set(image, image === undefined ? undefined : await readImage(file, image, note))
      const texture = images.get(image)
      if (texture) material[slot] = texture
    }
    // These factors multiply their maps, and alone would turn cloth into glowing metal.
    if (source.emissiveTexture && !material.emissiveTexture) material.emissive = [0, 0, 0]
    if (source.pbrMetallicRoughness?.metallicRoughnessTexture && !material.metallicRoughnessTexture) {
      material.metallic = 0
    }
    materials.push(material)
  }
  return materials
}

const PLAIN: GLTF.IMaterial = {
  name: 'Default',
  pbrMetallicRoughness: { baseColorFactor: [0.8, 0.8, 0.8, 1], metallicFactor: 0, roughnessFactor: 0.8 },
}

function metallicRoughnessOf(material: GLTF.IMaterial): GLTF.IMaterialPbrMetallicRoughness {
  const older = material.extensions?.KHR_materials_pbrSpecularGlossiness as SpecularGlossiness | undefined
  if (!older) return material.pbrMetallicRoughness ?? {}
  return {
    baseColorFactor: older.diffuseFactor,
    baseColorTexture: older.diffuseTexture,
    metallicFactor: 0,
    roughnessFactor: 1 - (older.glossinessFactor ?? 1),
  }
}

function factorsOf(file: GltfFile, material: GLTF.IMaterial, name: string): Material {
  const { baseColorFactor, roughnessFactor, metallicFactor } = metallicRoughnessOf(material)
  const { alphaCutoff, emissiveFactor } = material
  const alphaMode = material.alphaMode ?? 'OPAQUE'
  const refusal = (): Error => damaged(file, `material ${name}`, 'Its colours or its alpha mode are not valid.')
  // Exporters overshoot, and an exported GLB with such a factor would not be valid.
  const units = (values: number[], length: number): number[] => {
    if (values.length !== length || !values.every(Number.isFinite)) throw refusal()
    return values.map((value) => Math.min(1, Math.max(0, value)))
  }
  if (!ALPHA_MODES.includes(alphaMode)) throw refusal()
  const [roughness, metallic, cutoff] = units([roughnessFactor ?? 1, metallicFactor ?? 1, alphaCutoff ?? 0.5], 3)
  return {
    name,
    baseColor: units(baseColorFactor ?? [1, 1, 1, 1], 4) as Material['baseColor'],
    roughness,
    metallic,
    alphaMode,
    ...(alphaCutoff !== undefined && { alphaCutoff: cutoff }),
    ...(emissiveFactor && { emissive: units(emissiveFactor, 3) as Vec3 }),
  }
}

function texturesOf(material: GLTF.IMaterial): { slot: TextureSlot; info: GLTF.ITextureInfo }[] {
  const infos = { ...material, ...metallicRoughnessOf(material) }
  return TEXTURE_SLOTS.flatMap((slot) => (infos[slot] ? [{ slot, info: infos[slot] }] : []))
}

function mappingOf(info: GLTF.ITextureInfo | undefined): UvMapping {
  const transform = (info?.extensions?.KHR_texture_transform ?? {}) as Partial<UvMapping>
  const { texCoord = info?.texCoord ?? 0, offset = [0, 0], rotation = 0, scale = [1, 1] } = transform
  return { texCoord, offset, rotation, scale }
}

/** A texture's PNG or JPEG where it has one, else the image that an extension such as EXT_texture_webp gives. */
function imageOf({ source, extensions = {} }: GLTF.ITexture): number | undefined {
  return source ?? (Object.values(extensions) as GLTF.ITexture[]).find((other) => other.source !== undefined)?.source
}

async function readImage(file: GltfFile, index: number, note: Note): Promise<Texture | undefined> {
  const image = entry(file, 'images', index)
  const { uri = '', bufferView } = image
  // glTF-Transform renames a data URI to a random name that starts with two underscores.
  const name = givenName(image) ?? (uri && !uri.startsWith('__') ? basename(uri) : `Image_${index}`)
  const bytes = bufferView === undefined ? file.resources[uri] : viewBytes(file, entry(file, 'bufferViews', bufferView))
  if (!bytes) {
    note(`The texture ${uri} was not found beside ${basename(file.path)}, so it is left out.`)
    return undefined
  }
  try {
    return await textureOf(new Uint8Array(bytes), name)
  } catch (error) {
    const { message, fix } = toProblem(error)
    note(`The texture ${name} cannot be read, so it is left out. ${describeProblem({ message, fix })}`)
    return undefined
  }
}
