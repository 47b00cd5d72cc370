/** A source's textures, decoded at the size that an atlas can hold. */
import { imageDimensionsFromData } from 'image-dimensions'
import type { Cloth, Material, Texture, TextureSlot } from '../../../shared/model'
import { faceAreas } from '../../core/geometry/mesh'
import { mappedUvs } from '../../core/geometry/textures'
import { decodeImage, type Image } from '../../core/image/image'
import { signedUvAreas } from '../reduce/uv-charts'

export const MAP_NAMES = {
  baseColorTexture: 'color',
  normalTexture: 'normal',
  occlusionTexture: 'occlusion',
  metallicRoughnessTexture: 'metallic_roughness',
  emissiveTexture: 'emissive',
} satisfies Record<TextureSlot, string>
export const SLOTS = Object.keys(MAP_NAMES) as TextureSlot[]

/** glTF's constants. */
const CLAMP = 33071
const MIRROR = 33648
/** An image is read at this many times the atlas's density, since filtering it twice softens it. */
const OVERSAMPLING = 1.5
const LOSS_SAMPLES = 4096

export const UNIT = Float32Array.from({ length: 256 }, (_, byte) => byte / 255)

export interface SourceMap extends Image {
  wrapS: number
  wrapT: number
}

/** How one material's texture lies on the cloth. */
export interface TextureUse {
  material: number
  slot: TextureSlot
  texture: Texture
  longerSide: number
  texelsPerMetre: number
  /** The cloth that has it, in square metres, and how many times over that covers the image. */
  area: number
  repeats: number
}

export function textureUses(cloth: Cloth, materials: Material[]): TextureUse[] {
  const slots = SLOTS.filter((slot) => materials.some((material) => material[slot]))
  return slots.flatMap((slot) => {
    const [areas, repeats] = [
      faceAreas(cloth),
      signedUvAreas({ ...cloth, uvs: mappedUvs(cloth, materials, slot) }),
    ].map((ofFaces) => areasByMaterial(cloth, ofFaces, materials.length))
    return materials.flatMap(({ [slot]: texture }, material) => {
      if (!texture || areas[material] === 0) return []
      const { width = 1, height = 1 } = imageDimensionsFromData(texture.bytes) ?? {}
      const texelsPerMetre = Math.sqrt((width * height * repeats[material]) / areas[material])
      const sizes = { longerSide: Math.max(width, height), area: areas[material], repeats: repeats[material] }
      return [{ material, slot, texture, texelsPerMetre, ...sizes }]
    })
  })
}

export function areasByMaterial({ faceMaterials }: Cloth, areas: Float32Array, count: number): Float64Array {
  const sums = new Float64Array(count)
  for (let face = 0; face < areas.length; face++) sums[faceMaterials[face]] += Math.abs(areas[face])
  return sums
}

/** Decodes each image once at each size. */
export class SourceMaps {
  private readonly decoded = new Map<Uint8Array, Map<number, Promise<Image>>>()

  /** The texture, no sharper than an atlas of `texelsPerMetre` can take without aliasing. */
  async forAtlas(use: TextureUse, texelsPerMetre: number): Promise<SourceMap> {
    const { bytes, name, sampler: { wrapS = 0, wrapT = 0 } = {} } = use.texture
    const scale = Math.min(1, (texelsPerMetre * OVERSAMPLING) / use.texelsPerMetre)
    const maxSide = Math.ceil(use.longerSide * scale)
    const sizes = this.decoded.get(bytes) ?? new Map<number, Promise<Image>>()
    const image = sizes.get(maxSide) ?? decodeImage(bytes, { name, asStored: true, maxSide })
    this.decoded.set(bytes, sizes.set(maxSide, image))
    return { ...(await image), wrapS, wrapT }
  }

  /** What an atlas would blur away: the root mean square change, from 0 to 1, of the channel that changes most. */
  async lossIn(use: TextureUse, texelsPerMetre: number): Promise<number> {
    if (use.texelsPerMetre <= texelsPerMetre) return 0
    const maps = await Promise.all([this.forAtlas(use, Infinity), this.forAtlas(use, texelsPerMetre / OVERSAMPLING)])
    const [sharp, soft] = [new Float64Array(4), new Float64Array(4)]
    const sums = [0, 0, 0, 0]
    for (let sample = 0; sample < LOSS_SAMPLES; sample++) {
      const [u, v] = [sample / LOSS_SAMPLES, (sample * Math.SQRT2) % 1]
      sampleMap(maps[0], u, v, UNIT, sharp)
      sampleMap(maps[1], u, v, UNIT, soft)
      for (let channel = 0; channel < 4; channel++) sums[channel] += (sharp[channel] - soft[channel]) ** 2
    }
    return Math.sqrt(Math.max(...sums) / LOSS_SAMPLES)
  }
}

function wrapped(texel: number, size: number, mode: number): number {
  if (texel >= 0 && texel < size) return texel
  if (mode === CLAMP) return texel < 0 ? 0 : size - 1
  const period = mode === MIRROR ? 2 * size : size
  const within = texel - Math.floor(texel / period) * period
  return within < size ? within : period - 1 - within
}

/** Bilinear RGBA. `values` gives the meaning of each byte of the first three channels. */
export function sampleMap(map: SourceMap, u: number, v: number, values: Float32Array, color: Float64Array): void {
  const { width, height, data } = map
  const x = u * width - 0.5
  const y = v * height - 0.5
  const column = Math.floor(x)
  const row = Math.floor(y)
  color[0] = color[1] = color[2] = color[3] = 0
  for (let down = 0; down < 2; down++) {
    const start = wrapped(row + down, height, map.wrapT) * width
    for (let across = 0; across < 2; across++) {
      const share = Math.abs(column + 1 - across - x) * Math.abs(row + 1 - down - y)
      const at = (start + wrapped(column + across, width, map.wrapS)) * 4
      for (let channel = 0; channel < 3; channel++) color[channel] += share * values[data[at + channel]]
      color[3] += share * UNIT[data[at + 3]]
    }
  }
}
