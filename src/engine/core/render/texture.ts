import type { Cloth, Texture } from '../../../shared/model'
import { decodeImage, type Image } from '../image/image'
import { LINEAR, toSrgb } from './color'

/**
 * Textures are scaled down to this side. Our pictures cannot show more, and it bounds the memory that a texture takes.
 */
const LARGEST_SIDE = 2048

/** A texture at full size, then halved again and again down to one texel. */
export interface MipChain {
  levels: Image[]
  encoding: Encoding
}

/** How a channel's byte stands for a linear value. */
interface Encoding {
  values: Float32Array
  toByte(value: number): number
  chains: WeakMap<Uint8Array, Promise<MipChain>>
}

const ENCODINGS: Record<'color' | 'data', Encoding> = {
  color: { values: LINEAR, toByte: toSrgb, chains: new WeakMap() },
  data: { values: LINEAR.map((_, byte) => byte / 255), toByte: (value) => value * 255 + 0.5, chains: new WeakMap() },
}

/** Drawing a texture half a level finer than its footprint keeps a weave readable without shimmer. */
const SHARPENING = 0.5

export function mipChainOf({ bytes, name }: Texture, kind: keyof typeof ENCODINGS = 'color'): Promise<MipChain> {
  const encoding = ENCODINGS[kind]
  const { chains } = encoding
  const chain =
    chains.get(bytes) ??
    decodeImage(bytes, { name, asStored: true, maxSide: LARGEST_SIDE }).then((image) => ({
      levels: levelsOf(image, encoding),
      encoding,
    }))
  chains.set(bytes, chain)
  return chain
}

function levelsOf(image: Image, encoding: Encoding): Image[] {
  return image.width === 1 && image.height === 1 ? [image] : [image, ...levelsOf(halve(image, encoding), encoding)]
}

function halve({ width, height, data }: Image, { values, toByte }: Encoding): Image {
  const half = { width: Math.ceil(width / 2), height: Math.ceil(height / 2) }
  const texels = new Uint8Array(half.width * half.height * 4)
  for (let y = 0, out = 0; y < height; y += 2) {
    const down = y + 1 < height ? width * 4 : 0
    for (let x = 0; x < width; x += 2) {
      const across = x + 1 < width ? 4 : 0
      let i = (y * width + x) * 4
      for (const alpha = i + 3; i < alpha; i++) {
        const upper = values[data[i]] + values[data[i + across]]
        texels[out++] = toByte((upper + values[data[i + down]] + values[data[i + down + across]]) / 4)
      }
      texels[out++] = (data[i] + data[i + across] + data[i + down] + data[i + down + across] + 2) >> 2
    }
  }
  return { ...half, data: texels }
}

/** Samples a texture at barycentric `weights` in a face. `pixels` is twice the face's area on screen. */
export function sampleFace(
  chain: MipChain,
  { wedges, uvs }: Cloth,
  face: number,
  weights: Float64Array,
  pixels: number,
  color: Float64Array,
): void {
  const a = wedges[face * 3] * 2
  const b = wedges[face * 3 + 1] * 2
  const c = wedges[face * 3 + 2] * 2
  const bu = uvs[b] - uvs[a]
  const bv = uvs[b + 1] - uvs[a + 1]
  const cu = uvs[c] - uvs[a]
  const cv = uvs[c + 1] - uvs[a + 1]
  const { width, height } = chain.levels[0]
  const level = Math.log2(Math.abs(((bu * cv - bv * cu) * width * height) / pixels)) / 2 - SHARPENING
  const u = uvs[a] + weights[1] * bu + weights[2] * cu
  const v = uvs[a + 1] + weights[1] * bv + weights[2] * cv
  sampleTexture(chain, u, v, level, color)
}

/**
 * Samples a repeating texture trilinearly, and writes linear RGBA into `color`. Level 0 is full size, and each level
 * halves it.
 */
function sampleTexture({ levels, encoding }: MipChain, u: number, v: number, level: number, color: Float64Array): void {
  const clamped = level > 0 ? Math.min(level, levels.length - 1) : 0
  const finer = Math.floor(clamped)
  color[0] = color[1] = color[2] = color[3] = 0
  addBilinear(levels[finer], encoding, u, v, 1 - (clamped - finer), color)
  if (clamped > finer) addBilinear(levels[finer + 1], encoding, u, v, clamped - finer, color)
}

function addBilinear(
  { width, height, data }: Image,
  { values }: Encoding,
  u: number,
  v: number,
  weight: number,
  color: Float64Array,
): void {
  const x = (u - Math.floor(u) + 1) * width - 0.5
  const y = (v - Math.floor(v) + 1) * height - 0.5
  const column = x | 0
  const row = y | 0
  for (let corner = 0; corner < 4; corner++) {
    const across = corner & 1
    const down = corner >> 1
    const share = weight * (across ? x - column : column + 1 - x) * (down ? y - row : row + 1 - y)
    const texel = (((row + down) % height) * width + ((column + across) % width)) * 4
    color[0] += share * values[data[texel]]
    color[1] += share * values[data[texel + 1]]
    color[2] += share * values[data[texel + 2]]
    color[3] += (share * data[texel + 3]) / 255
  }
}
