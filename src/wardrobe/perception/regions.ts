/** Set operations on masks. A pixel is in a mask when its value is not 0. */
import { maskPieces, type Piece } from '../../engine/core/image/pieces'
import type { Mask } from '../ports'
import { cellStarts, type Size } from './raster'

export function maskWhere({ width, height }: Size, holds: (pixel: number, x: number, y: number) => unknown): Mask {
  const data = new Uint8Array(width * height)
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0; x < width; x++, pixel++) if (holds(pixel, x, y)) data[pixel] = 255
  }
  return { width, height, data }
}

export function maskOfPieces({ width, height }: Size, pieces: Piece[]): Mask {
  const data = new Uint8Array(width * height)
  for (const piece of pieces) for (const pixel of piece.pixels) data[pixel] = 255
  return { width, height, data }
}

export function pixelsOf({ data }: Mask): number[] {
  const pixels: number[] = []
  for (let pixel = 0; pixel < data.length; pixel++) if (data[pixel]) pixels.push(pixel)
  return pixels
}

/** The share of `pixels` that the mask holds; 0 for none. */
export function shareIn({ data }: Mask, pixels: number[]): number {
  let held = 0
  for (const pixel of pixels) if (data[pixel]) held++
  return held / Math.max(1, pixels.length)
}

/** The mask at another size, each value the mean of those it covers, rounded up so that nothing in it is lost. */
export function resizeMask(mask: Mask, { width, height }: Size): Mask {
  const columns = cellStarts(mask.width, width)
  const rows = cellStarts(mask.height, height)
  const data = new Uint8Array(width * height)
  for (let y = 0; y < height; y++) {
    const top = Math.min(rows[y], mask.height - 1)
    const bottom = Math.max(rows[y + 1], top + 1)
    for (let x = 0; x < width; x++) {
      const left = Math.min(columns[x], mask.width - 1)
      const right = Math.max(columns[x + 1], left + 1)
      let sum = 0
      for (let row = top; row < bottom; row++) {
        for (let column = left; column < right; column++) sum += mask.data[row * mask.width + column]
      }
      data[y * width + x] = Math.ceil(sum / ((bottom - top) * (right - left)))
    }
  }
  return { width, height, data }
}

/** Each pixel's distance from the mask, by a two-pass chamfer transform. */
export function distancesFrom({ width, height, data }: Mask): Float32Array {
  const far = new Float32Array(data.length)
  for (let pixel = 0; pixel < data.length; pixel++) far[pixel] = data[pixel] ? 0 : width + height
  for (const step of [1, -1]) {
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        const pixel = step > 0 ? row * width + column : data.length - 1 - row * width - column
        const before = pixel - step * width
        let least = far[pixel]
        if (column > 0) least = Math.min(least, far[pixel - step] + 1)
        if (row > 0) least = Math.min(least, far[before] + 1)
        if (row > 0 && column > 0) least = Math.min(least, far[before - step] + Math.SQRT2)
        if (row > 0 && column < width - 1) least = Math.min(least, far[before + step] + Math.SQRT2)
        far[pixel] = least
      }
    }
  }
  return far
}

export const inverse = (mask: Mask): Mask => maskWhere(mask, (pixel) => !mask.data[pixel])

export function grow(mask: Mask, radius: number): Mask {
  const far = distancesFrom(mask)
  return maskWhere(mask, (pixel) => far[pixel] <= radius)
}

export const erode = (mask: Mask, radius: number): Mask => inverse(grow(inverse(mask), radius))

/** The mask with every enclosed gap of at most `largest` pixels filled. */
export function withoutHoles(mask: Mask, largest = Number.POSITIVE_INFINITY): Mask {
  const isHole = ({ left, top, right, bottom, pixels }: Piece): boolean =>
    left > 0 && top > 0 && right < mask.width && bottom < mask.height && pixels.length <= largest
  const holes = maskOfPieces(mask, maskPieces(inverse(mask)).filter(isHole))
  return maskWhere(mask, (pixel) => mask.data[pixel] || holes.data[pixel])
}
