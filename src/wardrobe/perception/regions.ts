/** Set operations on masks. A pixel is in a mask when its value is not 0. */
import { maskPieces, type PixelBox, type PixelIsland } from '../../engine/core/image/pieces'
import type { Mask } from '../ports'
import { cellStarts, type Size } from './raster'

export function maskWhere({ width, height }: Size, holds: (pixel: number, x: number, y: number) => unknown): Mask {
  const data = new Uint8Array(width * height)
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0; x < width; x++, pixel++) if (holds(pixel, x, y)) data[pixel] = 255
  }
  return { width, height, data }
}

export function maskOfPieces({ width, height }: Size, pieces: PixelIsland[]): Mask {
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

export const inverse = (mask: Mask): Mask =>
  subtract({ ...mask, data: new Uint8Array(mask.data.length).fill(255) }, mask)

export function intersect(first: Mask, ...others: Mask[]): Mask {
  const data = first.data.slice()
  for (const other of others) for (let pixel = 0; pixel < data.length; pixel++) if (!other.data[pixel]) data[pixel] = 0
  return { width: first.width, height: first.height, data }
}

export function subtract(first: Mask, ...others: Mask[]): Mask {
  const data = first.data.slice()
  for (const other of others) for (let pixel = 0; pixel < data.length; pixel++) if (other.data[pixel]) data[pixel] = 0
  return { width: first.width, height: first.height, data }
}

export function areaOf({ data }: Mask): number {
  let area = 0
  for (let pixel = 0; pixel < data.length; pixel++) if (data[pixel]) area++
  return area
}

export const grow = (mask: Mask, radius: number): Mask => spread(mask, radius, 255)
export const erode = (mask: Mask, radius: number): Mask => spread(mask, radius, 0)

/** Gives `value` to every pixel within `radius` of one that has it. Only the box round the mask can change. */
function spread(mask: Mask, radius: number, value: 0 | 255): Mask {
  const { width, height } = mask
  const data = new Uint8Array(width * height)
  const box = boundsOf(mask, Math.ceil(radius))
  if (box.bottom <= box.top) return { width, height, data }
  const far = chamfer(mask, box, value > 0)
  for (let y = box.top; y < box.bottom; y++) {
    const row = (y - box.top + 1) * (box.right - box.left + 2) + 1 - box.left
    for (let x = box.left; x < box.right; x++) data[y * width + x] = far[row + x] <= radius * 5 ? value : 255 - value
  }
  return { width, height, data }
}

/** Each pixel's distance from the mask. */
export function distancesFrom(mask: Mask): Float32Array {
  const { width, height } = mask
  const far = chamfer(mask, { left: 0, top: 0, right: width, bottom: height }, true)
  return Float32Array.from(mask.data, (_, pixel) => far[pixel + width + 3 + 2 * Math.floor(pixel / width)] / 5)
}

/**
 * Distances from the pixels inside the mask, or from those outside it, over the box and a border of one pixel. They are
 * in fifths of a pixel, so that a diagonal step is a whole number too.
 */
function chamfer({ width, data }: Mask, { left, top, right, bottom }: PixelBox, isFromInside: boolean): Int32Array {
  const stride = right - left + 2
  const far = new Int32Array(stride * (bottom - top + 2)).fill(1 << 20)
  for (const step of [1, -1]) {
    for (let y = step > 0 ? top : bottom - 1; y >= top && y < bottom; y += step) {
      for (let x = step > 0 ? left : right - 1; x >= left && x < right; x += step) {
        const at = (y - top + 1) * stride + x - left + 1
        const behind = at - step * stride
        const straight = Math.min(far[at - step], far[behind]) + 5
        const diagonal = Math.min(far[behind - 1], far[behind + 1]) + 7
        far[at] = data[y * width + x] > 0 === isFromInside ? 0 : Math.min(far[at], straight, diagonal)
      }
    }
  }
  return far
}

/** The box round the mask with a margin, within the picture. An empty mask's has no rows. */
export function boundsOf({ width, height, data }: Mask, margin = 0): PixelBox {
  let [left, top, right, bottom] = [width, height + margin, 0, -margin]
  for (let y = 0; y < height; y++) {
    let first = 0
    while (first < width && !data[y * width + first]) first++
    if (first === width) continue
    let last = width - 1
    while (last >= right && !data[y * width + last]) last--
    ;[left, top, right, bottom] = [Math.min(left, first), Math.min(top, y), Math.max(right, last + 1), y + 1]
  }
  return {
    left: Math.max(0, left - margin),
    top: Math.max(0, top - margin),
    right: Math.min(width, right + margin),
    bottom: Math.min(height, bottom + margin),
  }
}

/** The mask without whatever is thinner than twice the radius. */
export const opened = (mask: Mask, radius: number): Mask => intersect(mask, grow(erode(mask, radius), radius + 1))

/** The mask with every enclosed gap of at most `largest` pixels filled. */
export function withoutHoles(mask: Mask, largest = Number.POSITIVE_INFINITY): Mask {
  const box = boundsOf(mask)
  const isHole = ({ left, top, right, bottom, pixels }: PixelIsland): boolean =>
    left > box.left && top > box.top && right < box.right && bottom < box.bottom && pixels.length <= largest
  const gaps = new Uint8Array(mask.data.length)
  for (let y = box.top; y < box.bottom; y++) gaps.fill(255, y * mask.width + box.left, y * mask.width + box.right)
  const data = mask.data.slice()
  for (const { pixels } of maskPieces(subtract({ ...mask, data: gaps }, mask)).filter(isHole)) {
    for (const pixel of pixels) data[pixel] = 255
  }
  return { ...mask, data }
}
