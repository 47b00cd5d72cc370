/** Reads materials from the file's JSON, so that extensions pass through whether or not anything here knows them. */
import { basename } from 'node:path'
import type { GLTF } from '@gltf-transform/core'
import { describeProblem, toProblem } from '../../../shared/errors'
import type { GltfJson, Material, Texture, UvTransform, Vec3 } from '../../../shared/model'
import { mapTextures, SPECULAR_GLOSSINESS, VARIANTS } from '../../core/geometry/textures'
import { textureOf } from '../../core/image/image'
import type { ReadHooks } from '../files/read-hooks'
import { damaged, entry, type GltfFile, givenName, viewBytes } from './file'

export type Note = ReadHooks['note']

const ALPHA_MODES = ['OPAQUE', 'MASK', 'BLEND']
/**
 * Matches the extensions that hold only values and textures. Any other may hold indices into the file, which change on
 * export.
 */
const PORTABLE_EXTENSION = /^[A-Z0-9]+_materials_/

/** A primitive's material, or none, and the material that it has in each of the file's variants. */
export interface MaterialChoice {
  material?: number
  variants: [name: string, material: number][]
}

type TextureInfo = GLTF.ITextureInfo & Pick<Texture, 'scale' | 'strength'>

interface SpecularGlossiness {
  diffuseFactor?: number[]
  diffuseTexture?: GLTF.ITextureInfo
  glossinessFactor?: number
}

interface Variants {
  variants?: { name: string }[]
  mappings?: { material: number; variants: number[] }[]
}

const PLAIN: GLTF.IMaterial = {
  name: 'Default',
  doubleSided: true,
  pbrMetallicRoughness: { baseColorFactor: [0.8, 0.8, 0.8, 1], metallicFactor: 0, roughnessFactor: 0.8 },
}

export function materialChoice(file: GltfFile, { material, extensions }: GLTF.IMeshPrimitive): MaterialChoice {
  const { variants = [], mappings = [] }: Variants = {
    ...(file.json.extensions?.[VARIANTS] as Variants),
    ...(extensions?.[VARIANTS] as Variants),
  }
  return {
    material,
    variants: mappings.flatMap((mapping) =>
      mapping.variants.map((variant): [string, number] => [String(variants[variant].name), mapping.material]),
    ),
  }
}

export async function readMaterials(file: GltfFile, choices: MaterialChoice[], note: Note): Promise<Material[]> {
  const images = new Map<number, Promise<Texture | undefined>>()
  const textureFor = async (info: TextureInfo): Promise<Texture | undefined> => {
    const texture = entry(file, 'textures', info.index)
    const index = imageOf(texture)
    if (index === undefined) return undefined
    if (!images.has(index)) images.set(index, readImage(file, index, note))
    const image = await images.get(index)
    return image && { ...image, ...textureUse(file, info, texture) }
  }
  const read = async (index: number | undefined): Promise<Material> => {
    const source = index === undefined ? PLAIN : entry(file, 'materials', index)
    const plain = withoutImages(file, source, givenName(source) ?? `Material_${index}`, note)
    const infos = new Set<TextureInfo>()
    mapTextures<TextureInfo>(plain, (info) => infos.add(info))
    const textures = new Map<TextureInfo, Texture | undefined>()
    for (const info of infos) textures.set(info, await textureFor(info))
    const material = mapTextures<TextureInfo>(plain, (info) => textures.get(info)) as unknown as Material
    // These factors multiply their maps. Without the map, they would turn cloth into glowing metal.
    if (plain.emissiveTexture && !material.emissiveTexture) material.emissive = [0, 0, 0]
    if (plain.metallicRoughnessTexture && !material.metallicRoughnessTexture) material.metallic = 0
    return material
  }
  const materials: Material[] = []
  for (const choice of choices) {
    const material = await read(choice.material)
    const variants = []
    for (const [name, index] of choice.variants) variants.push({ name, material: await read(index) })
    materials.push(variants.length > 0 ? { ...material, variants } : material)
  }
  return materials
}

function metallicRoughnessOf(material: GLTF.IMaterial): GLTF.IMaterialPbrMetallicRoughness {
  const older = material.extensions?.[SPECULAR_GLOSSINESS] as SpecularGlossiness | undefined
  if (!older) return material.pbrMetallicRoughness ?? {}
  return {
    baseColorFactor: older.diffuseFactor,
    baseColorTexture: older.diffuseTexture,
    metallicFactor: 0,
    roughnessFactor: 1 - (older.glossinessFactor ?? 1),
  }
}

/** The material with the file's own references in place of its textures. */
function withoutImages(file: GltfFile, material: GLTF.IMaterial, name: string, note: Note): GltfJson {
  const { baseColorFactor, roughnessFactor, metallicFactor, baseColorTexture, metallicRoughnessTexture } =
    metallicRoughnessOf(material)
  const { alphaCutoff, emissiveFactor, normalTexture, occlusionTexture, emissiveTexture, extras } = material
  const alphaMode = material.alphaMode ?? 'OPAQUE'
  const refusal = (): Error => damaged(file, `material ${name}`, 'Its colours or its alpha mode are not valid.')
  // Factors are clamped, since some exporters write values out of range, which would make our GLB invalid.
  const units = (values: number[], length: number): number[] => {
    if (values.length !== length || !values.every(Number.isFinite)) throw refusal()
    return values.map((value) => Math.min(1, Math.max(0, value)))
  }
  if (!ALPHA_MODES.includes(alphaMode)) throw refusal()
  const [roughness, metallic, cutoff] = units([roughnessFactor ?? 1, metallicFactor ?? 1, alphaCutoff ?? 0.5], 3)
  const extensions = Object.entries(material.extensions ?? {}).filter(([extension]) => {
    if (PORTABLE_EXTENSION.test(extension)) return true
    note(`The extension ${extension} of material ${name} is left out.`, 'not_kept')
    return false
  })
  return {
    ...{ name, roughness, metallic, alphaMode, doubleSided: material.doubleSided === true, extras },
    ...{ baseColorTexture, metallicRoughnessTexture, normalTexture, occlusionTexture, emissiveTexture },
    baseColor: units(baseColorFactor ?? [1, 1, 1, 1], 4),
    ...(alphaCutoff !== undefined && { alphaCutoff: cutoff }),
    ...(emissiveFactor && { emissive: units(emissiveFactor, 3) as Vec3 }),
    ...(extensions.length > 0 && { extensions: Object.fromEntries(extensions) }),
  }
}

/** Everything about a texture but its image. */
function textureUse(file: GltfFile, info: TextureInfo, { sampler }: GLTF.ITexture): Partial<Texture> {
  const given = info.extensions?.KHR_texture_transform as (Partial<UvTransform> & GLTF.ITextureInfo) | undefined
  const { texCoord = info.texCoord ?? 0, offset = [0, 0], rotation = 0, scale = [1, 1] } = given ?? ({} as never)
  const numbers = [...offset, ...scale, rotation, info.scale ?? 1, info.strength ?? 1]
  if (numbers.length !== 7 || !numbers.every(Number.isFinite) || !/^\d\d?$/.test(JSON.stringify(texCoord))) {
    throw damaged(file, `textures[${info.index}]`, 'Its UV set, transform or strength is not valid.')
  }
  const { wrapS, wrapT, minFilter, magFilter } =
    sampler === undefined ? ({} as GLTF.ISampler) : entry(file, 'samplers', sampler)
  return {
    ...(texCoord > 0 && { texCoord }),
    ...(given && { transform: { offset, rotation, scale } }),
    ...(sampler !== undefined && { sampler: { wrapS, wrapT, minFilter, magFilter } }),
    ...(info.scale !== undefined && { scale: info.scale }),
    ...(info.strength !== undefined && { strength: info.strength }),
  }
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
    note(`The texture ${uri} was not found beside ${basename(file.path)}, so it is left out.`, 'textures')
    return undefined
  }
  try {
    return await textureOf(new Uint8Array(bytes), name)
  } catch (error) {
    const { message, fix } = toProblem(error)
    note(`The texture ${name} cannot be read, so it is left out. ${describeProblem({ message, fix })}`, 'textures')
    return undefined
  }
}
