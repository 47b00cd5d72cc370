import type { Image } from '../engine/core/image/image'
import type { Stroke } from '../shared/wardrobe/requests'
import type { Mask } from './ports'

export const emptyMask = ({ width, height }: Mask): Mask => ({ width, height, data: new Uint8Array(width * height) })
export const isEmpty = ({ data }: Mask): boolean => data.every((value) => value === 0)
export const sameSize = (a: Mask, b: Mask): boolean => a.width === b.width && a.height === b.height

/** `base` with `edit` inside the mask. Wherever the mask is 0, the bytes are the base's own. */
export function pasteMasked(base: Image, edit: Image, mask: Mask): Image {
  const data = new Uint8Array(base.data)
  for (let pixel = 0; pixel < mask.data.length; pixel++) {
    const share = mask.data[pixel]
    if (share === 0) continue
    for (let at = pixel * 4; at < pixel * 4 + 3; at++)
      data[at] = (edit.data[at] * share + data[at] * (255 - share) + 127) / 255
  }
  return { width: base.width, height: base.height, data }
}

export function unionOf(masks: Mask[]): Mask {
  const union = emptyMask(masks[0])
  for (const { data } of masks) {
    for (let pixel = 0; pixel < data.length; pixel++)
      if (data[pixel] > union.data[pixel]) union.data[pixel] = data[pixel]
  }
  return union
}

export function overlapOf(a: Mask, b: Mask): Mask {
  return { ...a, data: a.data.map((value, pixel) => Math.min(value, b.data[pixel])) }
}

/** The regions after the brush. What a stroke adds goes to the region whose middle row is nearest. */
export function brushRegions(regions: Mask[], strokes: Stroke[]): Mask[] {
  const brushed = regions.map((region) => ({ ...region, data: new Uint8Array(region.data) }))
  const middles = regions.map(middleRow)
  for (const stroke of strokes) {
    forEachSpan(stroke, regions[0], (row, from, to) => {
      const distances = middles.map((middle) => Math.abs(middle - row))
      const targets = stroke.erases ? brushed : [brushed[distances.indexOf(Math.min(...distances))]]
      for (const { data, width } of targets) data.fill(stroke.erases ? 0 : 255, row * width + from, row * width + to)
    })
  }
  return brushed
}

function middleRow({ width, height, data }: Mask): number {
  const [first, last] = [data.findIndex(Boolean), data.findLastIndex(Boolean)]
  return first < 0 ? height / 2 : (first + last) / 2 / width
}

function forEachSpan(
  stroke: Stroke,
  { width, height }: Mask,
  visit: (row: number, from: number, to: number) => void,
): void {
  const radius = Math.max(1, stroke.radius * height)
  const stamp = (x: number, y: number): void => {
    for (let row = Math.max(0, Math.ceil(y - radius)); row <= Math.min(height - 1, y + radius); row++) {
      const reach = Math.sqrt(radius ** 2 - (row - y) ** 2)
      visit(row, Math.max(0, Math.round(x - reach)), Math.min(width, Math.round(x + reach)))
    }
  }
  stroke.points.forEach(([x, y], index) => {
    const [lastX, lastY] = stroke.points[Math.max(0, index - 1)]
    const steps = 1 + Math.floor((4 * Math.hypot((x - lastX) * width, (y - lastY) * height)) / radius)
    for (let step = 1; step <= steps; step++)
      stamp((lastX + ((x - lastX) * step) / steps) * width, (lastY + ((y - lastY) * step) / steps) * height)
  })
}
