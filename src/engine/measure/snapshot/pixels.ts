import type { Image } from '../../core/image/image'

/** One byte a pixel: 1 where it belongs. */
export type PixelMask = Uint8Array

export function median(values: number[]): number {
  return values.sort((a, b) => a - b)[values.length >> 1]
}

/** Takes away lines and specks of one or two pixels, and leaves everything else as it is. */
export function withoutHairlines(mask: PixelMask, { width, height }: Image): PixelMask {
  const kept = new Uint8Array(mask.length)
  const isFull = (at: number): number => mask[at - 1] & mask[at] & mask[at + 1]
  for (let y = 1; y < height - 1; y++) {
    for (let at = y * width + 1; at < (y + 1) * width - 1; at++) {
      if (!(mask[at] && isFull(at - width) && isFull(at) && isFull(at + width))) continue
      for (let row = at - width; row <= at + width; row += width) kept[row - 1] = kept[row] = kept[row + 1] = 1
    }
  }
  return kept
}

/** How many pixels of a mask lie in a stretch of one row. */
export function countInRow(mask: PixelMask, width: number, y: number, left = 0, right = width): number {
  let count = 0
  for (let at = y * width + Math.max(0, left); at < y * width + Math.min(width, right); at++) count += mask[at]
  return count
}
