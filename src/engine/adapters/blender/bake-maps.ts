/** Which maps a part gets, whether Blender really baked them, and the materials that use them. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { Cloth, Material, Texture, Vec3 } from '../../../shared/model'
import { mapTextures, SPECULAR_GLOSSINESS, texturesOf, withOwnBaseColor } from '../../core/geometry/textures'
import type { Image } from '../../core/image/image'
import { toSrgb } from '../../core/render/color'
import { readImage } from '../../io/image/read-image'
import { type MaterialEntry, TEXTURE_KEYS, type TextureKey } from './exchange'

const MAP_NAMES: Record<TextureKey, string> = {
  normalTexture: 'normal',
  occlusionTexture: 'occlusion',
  baseColorTexture: 'color',
  metallicRoughnessTexture: 'metallic_roughness',
  emissiveTexture: 'emissive',
}

const SIDES = { plain: 256, occlusion: 512, detail: 1024, pattern: 2048 }
const WHITE: Vec3 = [1, 1, 1]
/** Of 255. */
const BLACK_LEVEL = 2
/** Thick or pleated cloth hides much of itself, so most of its occlusion may rightly be black. */
const MOST_BLACK = 0.9
const CHECKED_SIDE = 256

export interface WantedMap {
  key: TextureKey
  file: string
  type: 'NORMAL' | 'AO' | 'EMIT'
  side: number
  samples: number
  alpha: boolean
  /** For each of the garment's materials, what to carry over: an image's stored values, or else a constant. */
  sources?: { image?: string; uvLayer?: string; constant: Vec3 }[]
}

/** Normal, occlusion and colour, and every other texture in use, which new UVs would otherwise scramble. */
export function wantedMaps(prefix: string, used: Material[], entries: MaterialEntry[]): WantedMap[] {
  return TEXTURE_KEYS.flatMap((key): WantedMap[] => {
    const map = { key, file: `${prefix}_${MAP_NAMES[key]}.png`, samples: 1, alpha: false }
    if (key === 'normalTexture') return [{ ...map, type: 'NORMAL', side: SIDES.detail }]
    if (key === 'occlusionTexture') return [{ ...map, type: 'AO', side: SIDES.occlusion, samples: 24 }]
    const isColor = key === 'baseColorTexture'
    const isTextured = used.some((material) => material[key])
    if (!isColor && !isTextured) return []
    const sources = entries.map(({ textures, uvLayers, baseColor: [red, green, blue] }) => ({
      image: textures[key],
      uvLayer: uvLayers?.[key],
      constant: isColor ? ([red, green, blue].map((linear) => toSrgb(linear) / 255) as Vec3) : WHITE,
    }))
    const side = isColor && isTextured ? SIDES.pattern : used.length > 1 || isTextured ? SIDES.detail : SIDES.plain
    const alpha = isColor && used.some((material) => material[key] && material.alphaMode !== 'OPAQUE')
    return [{ ...map, type: 'EMIT', side, alpha, sources }]
  })
}

/** Blender says that it has finished after a bake that hit nothing, so the pixels under the faces are looked at. */
export async function readBakedMap(
  folder: string,
  map: WantedMap,
  part: { name: string; mesh: Cloth },
): Promise<Texture> {
  const name = MAP_NAMES[map.key]
  const image = await readImage(join(folder, map.file), { asStored: true, maxSide: CHECKED_SIDE }).catch(() => {})
  const black = image ? blackShare(image, part.mesh) : 1
  const isFault =
    !image || (map.sources ? black === 1 && !(await mayBeBlack(folder, map, part.mesh)) : black > MOST_BLACK)
  if (isFault)
    throw new InputError({
      place: `parts.${part.name}`,
      message: `Blender reported success, but the baked ${name} map is ${image ? 'black' : 'missing'}.`,
      fix: 'Look for cloth that is inside out or lies on other cloth, try another Blender, or set "bake": false.',
    })
  return { name: `${part.name}_${name}`, mimeType: 'image/png', bytes: readFileSync(join(folder, map.file)) }
}

function isBlack({ data }: Image, pixel: number): boolean {
  return Math.max(data[pixel * 4], data[pixel * 4 + 1], data[pixel * 4 + 2]) <= BLACK_LEVEL
}

/** The share of the faces whose middle is black. */
function blackShare(image: Image, { uvs, wedges }: Cloth): number {
  const middle = (corner: number, axis: number, size: number): number => {
    const sum = uvs[wedges[corner] * 2 + axis] + uvs[wedges[corner + 1] * 2 + axis] + uvs[wedges[corner + 2] * 2 + axis]
    return Math.min(size - 1, Math.floor((sum / 3) * size))
  }
  let black = 0
  for (let corner = 0; corner < wedges.length; corner += 3)
    if (isBlack(image, middle(corner, 1, image.height) * image.width + middle(corner, 0, image.width))) black++
  return black / (wedges.length / 3)
}

/** Black cloth is no fault: each of the part's materials is black, or has a texture that mostly is. */
async function mayBeBlack(folder: string, { sources = [] }: WantedMap, mesh: Cloth): Promise<boolean> {
  for (const material of new Set(mesh.faceMaterials)) {
    const { image: file, constant } = sources[material]
    const image = file
      ? await readImage(join(folder, file), { asStored: true, maxSide: CHECKED_SIDE })
      : { width: 1, height: 1, data: Uint8Array.from(constant, (value) => value * 255) }
    const pixels = image.width * image.height
    let black = 0
    for (let pixel = 0; pixel < pixels; pixel++) if (isBlack(image, pixel)) black++
    if (black < pixels / 2) return false
  }
  return true
}

/** Whether a material has a texture that is not baked and reads the first UV set. */
export function needsFirstUvs({ extensions = {} }: Material): boolean {
  return texturesOf({ extensions } as Material).some((texture) => !texture.texCoord)
}

/**
 * A colour without a texture has gone into the map; one that tints a texture stays a factor. The textures of extensions
 * are not baked, and find the UVs that they were made for in the set `oldUvs`.
 */
export function bakedMaterial(
  given: Material,
  part: string,
  maps: Partial<Record<TextureKey, Texture>>,
  oldUvs = 0,
): Material {
  const { variants, extensions, ...material } = withOwnBaseColor(given)
  const baseColor: Material['baseColor'] = material.baseColorTexture
    ? material.baseColor
    : [...WHITE, material.baseColor[3]]
  const moved = (texture: Texture): Texture =>
    oldUvs && !texture.texCoord ? { ...texture, texCoord: oldUvs } : texture
  return {
    ...material,
    ...maps,
    name: `${part}_${material.name}`,
    baseColor,
    ...(extensions && { extensions: mapTextures(extensions, moved) }),
  }
}

/** What a bake takes from a material, as sentences. */
export function lostInBake({ name, occlusionTexture, variants, extensions }: Material): string[] {
  return [
    occlusionTexture && `The baked occlusion replaces the occlusion map of the material ${name}.`,
    variants && `The variants of the material ${name} are left out, because a bake has one look.`,
    extensions?.[SPECULAR_GLOSSINESS] && `The material ${name} loses ${SPECULAR_GLOSSINESS} in the bake.`,
  ].filter((message) => typeof message === 'string')
}
