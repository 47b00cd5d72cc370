/** Small floating-point copies of pictures, which is what the models and the comparisons work on. */
import type { Image } from '../../engine/core/image/image'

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
  const taps = clamp(Math.round(Math.hypot(across.x, across.y) / width), 1, 4)
  const data = new Uint8ClampedArray(width * height * 4)
  const sum = new Float64Array(4)
  for (let y = 0, out = 0; y < height; y++) {
    for (let x = 0; x < width; x++, out += 4) {
      sum[0] = sum[1] = sum[2] = sum[3] = 0
      for (let tap = 0; tap < taps * taps; tap++) {
        const u = (x + ((tap % taps) + 0.5) / taps) / width
        const v = (y + (Math.floor(tap / taps) + 0.5) / taps) / height
        const atX = origin.x + across.x * u + down.x * v
        const atY = origin.y + across.y * u + down.y * v
        if (extend || (atX >= 0 && atY >= 0 && atX <= image.width && atY <= image.height)) addTap(image, atX, atY, sum)
      }
      for (let channel = 0; channel < 3; channel++) data[out + channel] = sum[channel] / sum[3]
      data[out + 3] = sum[3] / (taps * taps)
    }
  }
  return { width, height, data: new Uint8Array(data.buffer) }
}

/** Adds a bilinear sample, weighted by alpha so that transparent colours do not bleed. */
function addTap({ width, height, data }: Image, atX: number, atY: number, sum: Float64Array): void {
  const x = clamp(atX - 0.5, 0, width - 1)
  const y = clamp(atY - 0.5, 0, height - 1)
  const left = Math.floor(x)
  const top = Math.floor(y)
  for (let corner = 0; corner < 4; corner++) {
    const share = (corner & 1 ? x - left : 1 - x + left) * (corner & 2 ? y - top : 1 - y + top)
    if (share === 0) continue
    const at = ((top + (corner >> 1)) * width + left + (corner & 1)) * 4
    const weight = share * data[at + 3]
    sum[0] += data[at] * weight
    sum[1] += data[at + 1] * weight
    sum[2] += data[at + 2] * weight
    sum[3] += weight
  }
}

/** The frame's content as a square raster. */
export function cutOut(image: Image, frame: Frame, side: number): Raster {
  const size = { width: side, height: side }
  return shrink(warp(image, frame, size), size)
}

export function wholeFrame({ width, height }: Size): Frame {
  return { origin: { x: 0, y: 0 }, across: { x: width, y: 0 }, down: { x: 0, y: height } }
}

/** A box blur of interleaved channels, whose edge pixels repeat. */
export function blur<Grid extends Raster>(grid: Grid, radius: number): Grid {
  const { width, height } = grid
  const channels = grid.data.length / (width * height)
  const pass = (from: Float32Array, lines: number, lineStep: number, length: number, step: number): Float32Array => {
    const to = new Float32Array(from.length)
    for (let line = 0; line < lines * channels; line++) {
      const start = Math.floor(line / channels) * lineStep + (line % channels)
      let sum = 0
      for (let at = -radius; at <= radius; at++) sum += from[start + clamp(at, 0, length - 1) * step]
      for (let at = 0; at < length; at++) {
        to[start + at * step] = sum / (2 * radius + 1)
        sum +=
          from[start + Math.min(length - 1, at + radius + 1) * step] - from[start + Math.max(0, at - radius) * step]
      }
    }
    return to
  }
  const rows = pass(grid.data, height, width * channels, width, channels)
  return { ...grid, data: pass(rows, width, channels, height, width * channels) }
}

export function brightness({ data }: Raster, pixel: number): number {
  return 0.299 * data[pixel * 3] + 0.587 * data[pixel * 3 + 1] + 0.114 * data[pixel * 3 + 2]
}

/** The value that `share` of the others lie under; 0 for none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  return Float32Array.from(values).sort()[Math.floor((values.length - 1) * share)] ?? 0
}
