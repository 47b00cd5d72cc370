/** Tells a change of content from the noise of compression and resampling. */
import type { Image } from '../../engine/core/image/image'
import { blur, clamp, quantile, type Raster } from '../perception/raster'
import type { Mask } from '../ports'

/** For each channel, what turns the candidate's levels into the base's: `level * gain + offset`. */
export type ToneCurve = { gain: number; offset: number }[]

/** Whether the two pictures, of one size, hold the same bytes wherever the mask is 0. */
export function sameOutside(base: Image, candidate: Image, { data }: Mask): boolean {
  const bytesOf = (image: Image): Buffer => Buffer.from(image.data.buffer, image.data.byteOffset, image.data.length)
  const [first, second] = [bytesOf(base), bytesOf(candidate)]
  for (let start = data.indexOf(0), end = 0; start >= 0; start = data.indexOf(0, end)) {
    end = start
    while (data[end] === 0) end++
    if (first.compare(second, start * 4, end * 4, start * 4, end * 4) !== 0) return false
  }
  return true
}

/**
 * For each pixel, by how many levels either picture leaves the range that the other spans within a pixel of it.
 * A softened or slightly moved edge stays within that range; a new object does not.
 */
export function differences(first: Raster, second: Raster): Float32Array {
  const { width, height } = first
  const [a, b] = [blur(first, 1).data, blur(second, 1).data]
  const levels = new Float32Array(width * height)
  for (let y = 0; y < height; y++) {
    const up = y > 0 ? -width * 3 : 0
    const down = y < height - 1 ? width * 3 : 0
    for (let x = 0; x < width; x++) {
      const left = x > 0 ? -3 : 0
      const right = x < width - 1 ? 3 : 0
      const pixel = y * width + x
      for (let at = pixel * 3; at < pixel * 3 + 3; at++) {
        if (Math.abs(a[at] - b[at]) <= levels[pixel]) continue
        const low = a[at] < b[at] ? a : b
        const high = low === a ? b : a
        const top = Math.max(low[at], low[at + left], low[at + right], low[at + up], low[at + down])
        const bottom = Math.min(high[at], high[at + left], high[at + right], high[at + up], high[at + down])
        levels[pixel] = Math.max(levels[pixel], high[at] - top, bottom - low[at])
      }
    }
  }
  return levels
}

/** Resampling rings and softens in proportion to the detail that is there, so detail in the base earns some slack. */
export function slackAt({ width, data }: Raster, pixel: number): number {
  let range = 0
  for (let at = pixel * 3; at < pixel * 3 + 3; at++) {
    let low = data[at]
    let high = low
    for (const step of [3, -3, 6, -6, width * 3, -width * 3, width * 6, -width * 6]) {
      const level = data[clamp(at + step, at % 3, data.length - 3 + (at % 3))]
      low = Math.min(low, level)
      high = Math.max(high, level)
    }
    range = Math.max(range, high - low)
  }
  return range * 0.15
}

/** The fewest levels that count as a change. It rises a little with the candidate's own noise, never a lot. */
export function changeThreshold(levels: Float32Array, sample: number[]): number {
  const noise = quantile(
    sample.map((pixel) => levels[pixel]),
    0.8,
  )
  return clamp(10 + 2 * noise, 11, 20)
}

/** A least-squares line for each channel, through the sampled pixels that roughly agree. */
export function toneBetween(base: Raster, candidate: Raster, sample: number[]): ToneCurve {
  return [0, 1, 2].map((channel) => {
    const all = sample.map((pixel) => [candidate.data[pixel * 3 + channel], base.data[pixel * 3 + channel]])
    const usual = quantile(
      all.map(([from, to]) => to - from),
      0.5,
    )
    const pairs = all.filter(([from, to]) => Math.abs(to - from - usual) < 20)
    const mean = (value: (from: number, to: number) => number): number =>
      pairs.reduce((sum, [from, to]) => sum + value(from, to), 0) / Math.max(1, pairs.length)
    const [meanFrom, meanTo] = [mean((from) => from), mean((_, to) => to)]
    // The constant holds the gain near 1 on a picture of one tone, which says nothing about it.
    const steady = 200
    const together = mean((from, to) => (from - meanFrom) * (to - meanTo))
    const gain = (together + steady) / (mean((from) => (from - meanFrom) ** 2) + steady)
    return { gain, offset: meanTo - gain * meanFrom }
  })
}

/** The most that the tone moves a dark or a light level. */
export function toneShift(tone: ToneCurve): number {
  return Math.max(
    ...tone.flatMap(({ gain, offset }) => [50, 205].map((level) => Math.abs(level * (gain - 1) + offset))),
  )
}

export function withTone(image: Image, tone: ToneCurve): Image {
  const data = new Uint8ClampedArray(image.data)
  tone.forEach(({ gain, offset }, channel) => {
    for (let at = channel; at < data.length; at += 4) data[at] = data[at] * gain + offset
  })
  return { ...image, data: new Uint8Array(data.buffer) }
}
