/** Small floating-point copies of pictures, which is what the models and the comparisons work on. */
import type { Image } from '../../engine/core/image/image'
import type { PixelBox } from '../../engine/core/image/pieces'

export interface Size {
  width: number
  height: number
}

export interface Point {
  x: number
  y: number
}

/** Opaque sRGB from 0 to 255, three values a pixel. */
export interface Raster extends Size {
  data: Float32Array
}

/** A parallelogram on a picture, in pixels: its top left corner and its two whole edges. */
export interface Frame {
  origin: Point
  across: Point
  down: Point
}

/** What shows through a transparent pixel, and what lies beyond a picture's edge. */
const GROUND = 128

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y)

export const between = (a: Point, b: Point, share = 0.5): Point => ({
  x: a.x + (b.x - a.x) * share,
  y: a.y + (b.y - a.y) * share,
})

export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value))

/** A square turned clockwise about its centre. */
export function squareFrame(centre: Point, side: number, radians = 0): Frame {
  const x = Math.cos(radians) * side
  const y = Math.sin(radians) * side
  return {
    origin: { x: centre.x - (x - y) / 2, y: centre.y - (x + y) / 2 },
    across: { x, y },
    down: { x: -y, y: x },
  }
}

/** The picture's point at shares `u` across and `v` down the frame. */
export function pointIn({ origin, across, down }: Frame, u: number, v: number): Point {
  return { x: origin.x + across.x * u + down.x * v, y: origin.y + across.y * u + down.y * v }
}

/** The inverse of `pointIn`. */
export function sharesIn({ origin, across, down }: Frame, x: number, y: number): Point {
  const area = across.x * down.y - across.y * down.x
  const [dx, dy] = [x - origin.x, y - origin.y]
  return { x: (dx * down.y - dy * down.x) / area, y: (dy * across.x - dx * across.y) / area }
}

/** The size scaled down, never up, to fit a square. */
export function fitted({ width, height }: Size, side: number): Size {
  const scale = Math.min(1, side / Math.max(width, height))
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) }
}

/** For each of `to` cells, the first of the `from` cells that it covers; one more entry closes the last. */
export function cellStarts(from: number, to: number): Int32Array {
  return Int32Array.from({ length: to + 1 }, (_, cell) => Math.round((cell * from) / to))
}

/** The whole picture at a size no larger than its own, each pixel the mean of those it covers. */
export function shrink(image: Image, { width, height }: Size): Raster {
  const columns = cellStarts(image.width, width)
  const rows = cellStarts(image.height, height)
  const source = image.data
  const data = new Float32Array(width * height * 3)
  for (let y = 0, out = 0; y < height; y++) {
    for (let x = 0; x < width; x++, out += 3) {
      let red = 0
      let green = 0
      let blue = 0
      for (let row = rows[y]; row < rows[y + 1]; row++) {
        const end = (row * image.width + columns[x + 1]) * 4
        for (let at = (row * image.width + columns[x]) * 4; at < end; at += 4) {
          red += (source[at] - GROUND) * source[at + 3]
          green += (source[at + 1] - GROUND) * source[at + 3]
          blue += (source[at + 2] - GROUND) * source[at + 3]
        }
      }
      const weight = 255 * (rows[y + 1] - rows[y]) * (columns[x + 1] - columns[x])
      data[out] = GROUND + red / weight
      data[out + 1] = GROUND + green / weight
      data[out + 2] = GROUND + blue / weight
    }
  }
  return { width, height, data }
}

/** The frame's content at any size, with alpha. Beyond the picture it is transparent, or with `extend` its edge. */
export function warp(image: Image, frame: Frame, { width, height }: Size, extend = false): Image {
  const { origin, across, down } = frame
  const { data: source, width: columns, height: rows } = image
  const taps = clamp(Math.round(Math.hypot(across.x, across.y) / width), 1, 4)
  const [rightX, rightY] = [across.x / width / taps, across.y / width / taps]
  const [downX, downY] = [down.x / height / taps, down.y / height / taps]
  const data = new Uint8ClampedArray(width * height * 4)
  for (let y = 0, out = 0; y < height; y++) {
    for (let x = 0; x < width; x++, out += 4) {
      let red = 0
      let green = 0
      let blue = 0
      let alpha = 0
      for (let v = y * taps + 0.5; v < (y + 1) * taps; v++) {
        for (let u = x * taps + 0.5; u < (x + 1) * taps; u++) {
          const atX = origin.x + rightX * u + downX * v
          const atY = origin.y + rightY * u + downY * v
          if (!extend && (atX < 0 || atY < 0 || atX > columns || atY > rows)) continue
          const fromX = atX < 0.5 ? 0 : atX > columns - 0.5 ? columns - 1 : atX - 0.5
          const fromY = atY < 0.5 ? 0 : atY > rows - 0.5 ? rows - 1 : atY - 0.5
          const shareX = fromX - (fromX | 0)
          const shareY = fromY - (fromY | 0)
          const a = ((fromY | 0) * columns + (fromX | 0)) * 4
          const b = shareX > 0 ? a + 4 : a
          const c = shareY > 0 ? a + columns * 4 : a
          const d = c + b - a
          // Each of the four pixels is weighted by its alpha, so that transparent colours do not bleed.
          const ofA = (1 - shareX) * (1 - shareY) * source[a + 3]
          const ofB = shareX * (1 - shareY) * source[b + 3]
          const ofC = (1 - shareX) * shareY * source[c + 3]
          const ofD = shareX * shareY * source[d + 3]
          red += source[a] * ofA + source[b] * ofB + source[c] * ofC + source[d] * ofD
          green += source[a + 1] * ofA + source[b + 1] * ofB + source[c + 1] * ofC + source[d + 1] * ofD
          blue += source[a + 2] * ofA + source[b + 2] * ofB + source[c + 2] * ofC + source[d + 2] * ofD
          alpha += ofA + ofB + ofC + ofD
        }
      }
      data[out] = red / alpha
      data[out + 1] = green / alpha
      data[out + 2] = blue / alpha
      data[out + 3] = alpha / (taps * taps)
    }
  }
  return { width, height, data: new Uint8Array(data.buffer) }
}

/** The frame's content as a square raster. */
export function cutOut(image: Image, frame: Frame, side: number): Raster {
  const size = { width: side, height: side }
  return shrink(warp(image, frame, size), size)
}

export function wholeFrame({ width, height }: Size): Frame {
  return { origin: { x: 0, y: 0 }, across: { x: width, y: 0 }, down: { x: 0, y: height } }
}

export function boxFrame({ left, top, right, bottom }: PixelBox): Frame {
  return { origin: { x: left, y: top }, across: { x: right - left, y: 0 }, down: { x: 0, y: bottom - top } }
}

/** A box blur of interleaved channels, whose edge pixels repeat. */
export function blur<Grid extends Raster>(grid: Grid, radius: number): Grid {
  if (radius === 0) return grid
  const { width, height } = grid
  const channels = grid.data.length / (width * height)
  const stride = width * channels
  const rows = new Float32Array(grid.data.length)
  for (let y = 0; y < height; y++) slideMean(grid.data, rows, y * stride, width, channels, radius)
  const data = new Float32Array(rows.length)
  slideMean(rows, data, 0, height, stride, radius)
  return { ...grid, data }
}

/** The running mean along `length` consecutive runs of `step` values, from `start`. */
function slideMean(
  from: Float32Array,
  to: Float32Array,
  start: number,
  length: number,
  step: number,
  radius: number,
): void {
  const sums = new Float64Array(step)
  const share = 1 / (2 * radius + 1)
  for (let at = -radius; at <= radius; at++) {
    for (let lane = 0; lane < step; lane++) sums[lane] += from[start + clamp(at, 0, length - 1) * step + lane]
  }
  for (let at = 0; at < length; at++) {
    const here = start + at * step
    const entering = start + Math.min(length - 1, at + radius + 1) * step
    const leaving = start + Math.max(0, at - radius) * step
    for (let lane = 0; lane < step; lane++) {
      to[here + lane] = sums[lane] * share
      sums[lane] += from[entering + lane] - from[leaving + lane]
    }
  }
}

export function brightness({ data }: Raster, pixel: number): number {
  return 0.299 * data[pixel * 3] + 0.587 * data[pixel * 3 + 1] + 0.114 * data[pixel * 3 + 2]
}

/** The raster with one value a pixel. */
export function greyOf(raster: Raster): Raster {
  const data = new Float32Array(raster.width * raster.height)
  for (let pixel = 0; pixel < data.length; pixel++) data[pixel] = brightness(raster, pixel)
  return { ...raster, data }
}

/** The value that `share` of the others lie under; 0 for none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  return Float32Array.from(values).sort()[Math.floor((values.length - 1) * share)] ?? 0
}
