/** Finds the dressed avatar in a front view, against a plain, graded or transparent backdrop. */
import type { Image } from '../../core/image/image'
import { type Mask, median, withoutHairlines } from './pixels'

/** `right` and `bottom` are one past the last pixel. */
interface Box {
  left: number
  right: number
  top: number
  bottom: number
}

export interface Figure extends Box {
  mask: Mask
}

/** Over the noise of a JPEG, in any one channel. */
const BACKDROP_CONTRAST = 14
/** The backdrop is read down each side, over enough rows that a hand or a label there is outvoted. */
const BACKDROP_REACH = 0.08
const BACKDROP_SAMPLES = 10
/** A loose piece, such as a head above a pale collar, has at least this share of the largest piece's pixels. */
const PIECE_SHARE = 0.02

export function findFigure(image: Image): Figure | undefined {
  const foreground = foregroundOf(image)
  // A floor's grid would otherwise join the feet.
  const pieces = piecesOf(withoutHairlines(foreground, image), image.width).sort((a, b) => b.area - a.area)
  const [main] = pieces
  if (!main) return undefined
  const own = pieces.filter(({ area, left, right }) => {
    const middle = (left + right) / 2
    return area >= PIECE_SHARE * main.area && middle >= main.left && middle <= main.right
  })
  const box = own.reduce<Box>(
    (all, piece) => ({
      left: Math.min(all.left, piece.left),
      right: Math.max(all.right, piece.right),
      top: Math.min(all.top, piece.top),
      bottom: Math.max(all.bottom, piece.bottom),
    }),
    main,
  )
  const mask = new Uint8Array(foreground.length)
  for (let y = box.top; y < box.bottom; y++) {
    const start = y * image.width + box.left
    mask.set(foreground.subarray(start, y * image.width + box.right), start)
  }
  return { ...box, mask }
}

function foregroundOf(image: Image): Mask {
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

/** Empties `mask`. */
function piecesOf(mask: Mask, width: number): (Box & { area: number })[] {
  const pieces: (Box & { area: number })[] = []
  const waiting: number[] = []
  const reach = (at: number): void => {
    if (mask[at] !== 1) return
    mask[at] = 0
    waiting.push(at)
  }
  for (let seed = mask.indexOf(1); seed >= 0; seed = mask.indexOf(1, seed)) {
    const piece = { left: width, right: 0, top: Math.floor(seed / width), bottom: 0, area: 0 }
    reach(seed)
    for (let at = waiting.pop(); at !== undefined; at = waiting.pop()) {
      const x = at % width
      piece.area++
      piece.left = Math.min(piece.left, x)
      piece.right = Math.max(piece.right, x + 1)
      piece.bottom = Math.max(piece.bottom, (at - x) / width + 1)
      if (x > 0) reach(at - 1)
      if (x < width - 1) reach(at + 1)
      if (at >= width) reach(at - width)
      if (at + width < mask.length) reach(at + width)
    }
    pieces.push(piece)
  }
  return pieces
}
