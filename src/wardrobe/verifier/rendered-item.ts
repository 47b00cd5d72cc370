/** A character's garment is known pixel by pixel, from a drawing of it alone through the same camera, at any size. */
import type { Image } from '../../engine/core/image/image'
import type { Size } from '../perception/raster'
import { maskWhere, resizeMask } from '../perception/regions'
import type { ItemInput, NamedItem } from '../ports'
import { type ItemFinding, percent, unfaithful } from './faults'
import { judgeMarks } from './marks'

const TOLERANCE_LEVELS = 20
/** The body and other garments may shade it this much. */
const DARKEST = 0.55
const MAX_WRONG_SHARE = 0.15

export function judgeRenderedItem(base: Image, aligned: Image, input: ItemInput<NamedItem>, size: Size): ItemFinding {
  const { item, region, images } = input
  const [garment] = images
  const scale = garment.width / base.width
  const wrong = { ...region, data: new Uint8Array(region.data.length) }
  const light = { drawn: 0, expected: 0 }
  let [area, wrongArea, fromBase, fromGarment] = [0, 0, 0, 0]
  for (let pixel = 0; pixel < region.data.length; pixel++) {
    if (region.data[pixel] < 255) continue
    const at = pixel * 4
    const row = Math.floor(Math.floor(pixel / base.width) * scale)
    const source = (row * garment.width + Math.floor((pixel % base.width) * scale)) * 4
    if (garment.data[source + 3] !== 255) continue
    const apart = levelsApart(aligned.data, at, garment.data, source)
    area++
    fromGarment += apart
    fromBase += levelsApart(aligned.data, at, base.data, at)
    light.drawn += aligned.data[at] + aligned.data[at + 1] + aligned.data[at + 2] + 30
    light.expected += garment.data[source] + garment.data[source + 1] + garment.data[source + 2] + 30
    if (apart <= TOLERANCE_LEVELS || isShadeOf(aligned, at, garment, source)) continue
    wrong.data[pixel] = 255
    wrongArea++
  }
  // An item that this view hides has nothing to be compared with.
  if (area === 0) return {}
  if (fromBase < fromGarment / 4)
    return unfaithful(item.category, `${item.name} was not put on: nothing changed there.`)
  if (wrongArea > area * MAX_WRONG_SHARE) {
    return unfaithful(item.category, `${percent(wrongArea / area)} of ${item.name} has the wrong colour or pattern.`)
  }
  if (light.drawn < light.expected * 0.7 || light.drawn > light.expected * 1.2) {
    return unfaithful(
      item.category,
      `${item.name} is ${light.drawn < light.expected ? 'darker' : 'lighter'} than the item.`,
    )
  }
  if (wrongArea === 0) return {}
  const small = resizeMask(wrong, size)
  const foreign = maskWhere(size, (pixel) => small.data[pixel] > 128)
  return judgeMarks(foreign, (area * small.data.length) / wrong.data.length, input)
}

function levelsApart(a: Uint8Array, at: number, b: Uint8Array, from: number): number {
  return Math.max(Math.abs(a[at] - b[from]), Math.abs(a[at + 1] - b[from + 1]), Math.abs(a[at + 2] - b[from + 2]))
}

/** Whether the colour is the garment's within a pixel, in some shade, or the pixel is on the garment's edge. */
function isShadeOf({ data }: Image, at: number, garment: Image, from: number): boolean {
  const row = garment.width * 4
  const source = garment.data
  const low = [255, 255, 255]
  const high = [0, 0, 0]
  for (const near of [from, from - 4, from + 4, from - row, from + row]) {
    if (source[near + 3] !== 255) return true
    for (let channel = 0; channel < 3; channel++) {
      low[channel] = Math.min(low[channel], source[near + channel])
      high[channel] = Math.max(high[channel], source[near + channel])
    }
  }
  let [darkest, lightest] = [DARKEST, 1.1]
  for (let channel = 0; channel < 3; channel++) {
    darkest = Math.max(darkest, (data[at + channel] - TOLERANCE_LEVELS / 2) / (high[channel] + 1))
    lightest = Math.min(lightest, (data[at + channel] + TOLERANCE_LEVELS / 2) / (low[channel] + 1))
  }
  return darkest <= lightest
}
