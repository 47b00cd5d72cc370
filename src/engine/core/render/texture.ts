import type { Texture } from '../../../shared/model'
import { decodeImage, type Image } from '../image/image'
import { LINEAR, toSrgb } from './color'

/** No picture that we draw can show more of a texture than this, and it bounds the memory that one takes. */
const LARGEST_SIDE = 2048

/** A texture at full size, then halved again and again down to one texel. */
export type MipChain = Image[]

const chains = new WeakMap<Uint8Array, Promise<MipChain>>()

export function mipChainOf({ bytes, name }: Texture): Promise<MipChain> {
  const chain =
    chains.get(bytes) ?? decodeImage(bytes, { name, asStored: true, maxSide: LARGEST_SIDE }).then(buildChain)
  chains.set(bytes, chain)
  return chain
}

function buildChain(image: Image): MipChain {
  return image.width === 1 && image.height === 1 ? [image] : [image, ...buildChain(halve(image))]
}

function halve({ width, height, data }: Image): Image {
  const half = { width: Math.ceil(width / 2), height: Math.ceil(height / 2) }
  const texels = new Uint8Array(half.width * half.height * 4)
  for (let y = 0, out = 0; y < height; y += 2) {
    const down = y + 1 < height ? width * 4 : 0
    for (let x = 0; x < width; x += 2) {
      const across = x + 1 < width ? 4 : 0
      let i = (y * width + x) * 4
      for (const alpha = i + 3; i < alpha; i++) {
        const upper = LINEAR[data[i]] + LINEAR[data[i + across]]
        texels[out++] = toSrgb((upper + LINEAR[data[i + down]] + LINEAR[data[i + down + across]]) / 4)
      }
      texels[out++] = (data[i] + data[i + across] + data[i + down] + data[i + down + across] + 2) >> 2
    }
  }
  return { ...half, data: texels }
}

/** Trilinear, repeating. Level 0 is full size and each level halves it. Writes linear RGBA into `color`. */
export function sampleTexture(chain: MipChain, u: number, v: number, level: number, color: Float64Array): void {
  const clamped = level > 0 ? Math.min(level, chain.length - 1) : 0
  const finer = Math.floor(clamped)
  color[0] = color[1] = color[2] = color[3] = 0
  addBilinear(chain[finer], u, v, 1 - (clamped - finer), color)
  if (clamped > finer) addBilinear(chain[finer + 1], u, v, clamped - finer, color)
}

function addBilinear({ width, height, data }: Image, u: number, v: number, weight: number, color: Float64Array): void {
  const x = (u - Math.floor(u) + 1) * width - 0.5
  const y = (v - Math.floor(v) + 1) * height - 0.5
  const column = x | 0
  const row = y | 0
  for (let corner = 0; corner < 4; corner++) {
    const across = corner & 1
    const down = corner >> 1
    const share = weight * (across ? x - column : column + 1 - x) * (down ? y - row : row + 1 - y)
    const texel = (((row + down) % height) * width + ((column + across) % width)) * 4
    color[0] += share * LINEAR[data[texel]]
    color[1] += share * LINEAR[data[texel + 1]]
    color[2] += share * LINEAR[data[texel + 2]]
    color[3] += (share * data[texel + 3]) / 255
  }
}
