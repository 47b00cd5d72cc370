/** Finds the dressed avatar in a front view, against a plain, graded or transparent backdrop. */
import type { Image } from '../../core/image/image'
import { boxAround, maskPieces, type PixelBox } from '../../core/image/pieces'
import { median, type PixelMask, withoutHairlines } from './pixels'

export interface Silhouette extends PixelBox {
  mask: PixelMask
}

/** Over the noise of a JPEG, in any one channel. */
const BACKDROP_CONTRAST = 14
/** The backdrop is read down each side, over enough rows that a hand or a label there is outvoted. */
const BACKDROP_REACH = 0.08
const BACKDROP_SAMPLES = 10
/** A loose piece, such as a head above a pale collar, has at least this share of the largest piece's pixels. */
const PIECE_SHARE = 0.02

export function findFigure(image: Image): Silhouette | undefined {
  const foreground = foregroundOf(image)
  // A floor's grid would otherwise join the feet.
  const pieces = maskPieces({ ...image, data: withoutHairlines(foreground, image) }, { joinsCorners: false })
  const [main] = pieces
  if (!main) return undefined
  const own = pieces.filter(({ pixels, left, right }) => {
    const middle = (left + right) / 2
    return pixels.length >= PIECE_SHARE * main.pixels.length && middle >= main.left && middle <= main.right
  })
  const box = boxAround(own)
  const mask = new Uint8Array(foreground.length)
  for (let y = box.top; y < box.bottom; y++) {
    const start = y * image.width + box.left
    mask.set(foreground.subarray(start, y * image.width + box.right), start)
  }
  return { ...box, mask }
}

function foregroundOf(image: Image): PixelMask {
  const { width, height, data } = image
  const mask = new Uint8Array(width * height)
  const inset = Math.min(2, width - 1)
  for (let y = 0; y < height; y++) {
    const [left, right] = [backdropAt(image, inset, y), backdropAt(image, width - 1 - inset, y)]
    const isClear = left[3] < 128 && right[3] < 128
    for (let x = 0, at = y * width; x < width; x++, at++) {
      if (data[at * 4 + 3] < 128) continue
      let contrast = isClear ? 255 : 0
      for (let i = 0; i < 3; i++)
        contrast = Math.max(contrast, Math.abs(data[at * 4 + i] - left[i] - ((right[i] - left[i]) * x) / width))
      if (contrast > BACKDROP_CONTRAST) mask[at] = 1
    }
  }
  return mask
}

function backdropAt({ width, height, data }: Image, x: number, y: number): number[] {
  const step = Math.min(BACKDROP_REACH * height, y, height - 1 - y) / BACKDROP_SAMPLES
  const rows = Array.from({ length: 2 * BACKDROP_SAMPLES + 1 }, (_, i) => y + Math.trunc((i - BACKDROP_SAMPLES) * step))
  return [0, 1, 2, 3].map((channel) => median(rows.map((row) => data[(row * width + x) * 4 + channel])))
}
