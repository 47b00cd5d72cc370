import type { Image } from '../../core/image/image'

/** A pixel that differs by less than this in every channel is unchanged: that much comes from rounding or dithering. */
const NOISE = 16
const CHANGED = [255, 40, 110, 255]

export interface FrameDifference {
  /** The share of pixels that changed: all of them when the sizes differ. */
  changed: number
  /** The current frame, dimmed, with what changed in pink. */
  image: Image
}

export function frameDifference(baseline: Image, current: Image): FrameDifference {
  const { width, height, data: now } = current
  const isSameSize = baseline.width === width && baseline.height === height
  const before = baseline.data
  const data = new Uint8Array(now.length).fill(255)
  let changed = 0
  for (let at = 0; at < now.length; at += 4) {
    let differs = !isSameSize
    for (let channel = at; channel < at + 4 && !differs; channel++)
      differs = Math.abs(now[channel] - before[channel]) >= NOISE
    if (differs) {
      data.set(CHANGED, at)
      changed++
    } else data.fill((now[at] + now[at + 1] + now[at + 2]) / 9, at, at + 3)
  }
  return { changed: changed / (width * height), image: { width, height, data } }
}
