/** Lifts the front of a pair of glasses out of its product photo. */

import type { Image } from '../../engine/core/image/image'
import { maskPieces } from '../../engine/core/image/pieces'
import type { EyewearDetails } from '../../shared/wardrobe/records'
import { colourAt, typicalColour } from '../perception/colour'
import { tilt } from '../perception/faces'
import {
  between,
  clamp,
  distance,
  type Frame,
  fitted,
  type Point,
  quantile,
  sharesIn,
  shrink,
  squareFrame,
  warp,
  wholeFrame,
} from '../perception/raster'
import {
  distancesFrom,
  erode,
  grow,
  inverse,
  maskOfPieces,
  maskWhere,
  pixelsOf,
  withoutHoles,
} from '../perception/regions'

const SIDE = 900
/** Levels from the backdrop: nearer is its shadow, and farther is all frame. */
const [SHADOW_LEVELS, SOLID_LEVELS] = [45, 105]
const LENS_OPACITY = { clear: 0.08, tinted: 0.75, polarized: 0.88, opaque: 1 }

/** The rims, bridge and lenses, level and cropped close. Nothing, if no two lenses side by side can be told from the backdrop. */
export function cutOutFront(product: Image, lensType: EyewearDetails['lens_type']): Image | undefined {
  const image = keyed(warp(product, wholeFrame(product), fitted(product, SIDE)))
  const { width, data } = image
  const solid = withoutHoles(maskWhere(image, (pixel) => data[pixel * 4 + 3] > 60))
  const thickness = distancesFrom(inverse(solid)).reduce((most, value) => Math.max(most, value))
  // Wearing the shape down removes the arms and the bridge, and leaves the lenses.
  const cores = maskPieces(erode(solid, thickness * 0.55)).slice(0, 2)
  if (cores.length < 2 || thickness < 4 || cores[1].pixels.length < cores[0].pixels.length * 0.1) return undefined
  const pointOf = (pixel: number): Point => ({ x: (pixel % width) + 0.5, y: Math.floor(pixel / width) + 0.5 })
  const [left, right] = cores
    .map((core) => ({ x: (core.left + core.right) / 2, y: (core.top + core.bottom) / 2 }))
    .sort((a, b) => a.x - b.x)
  const span = distance(left, right)
  if (span < thickness * 1.8 || span > thickness * 6 || Math.abs(tilt([left, right])) > 0.8) return undefined

  const level = squareFrame(between(left, right), span, tilt([left, right]))
  const fromCores = distancesFrom(maskOfPieces(image, cores))
  const front = maskWhere(image, (pixel, x, y) => {
    const at = sharesIn(level, x, y)
    const isBridge = Math.abs(at.x - 0.5) < 0.35 && Math.abs(at.y - 0.5) < (thickness * 1.2) / span
    return fromCores[pixel] < thickness * 0.95 || isBridge
  })
  const lenses = grow(maskOfPieces(image, cores), thickness * 0.35)
  const opacity = lensType && lensType !== 'unknown' ? LENS_OPACITY[lensType] : 0.92
  for (let pixel = 0; pixel < front.data.length; pixel++) {
    data[pixel * 4 + 3] *= front.data[pixel] ? (lenses.data[pixel] ? opacity : 1) : 0
  }
  const shares = pixelsOf(solid)
    .filter((pixel) => front.data[pixel])
    .map((pixel) => sharesIn(level, pointOf(pixel).x, pointOf(pixel).y))
  const extent = (values: number[]): number[] => [quantile(values, 0), quantile(values, 1)]
  const [leftArea, rightArea] = cores.toSorted((a, b) => a.left - b.left).map(({ pixels }) => pixels.length)
  const across = extent(shares.map(({ x }) => x))
  const bounds = partOf(level, across, extent(shares.map(({ y }) => y)))
  const size = {
    width: Math.round(span * (across[1] - across[0])),
    height: Math.round(Math.hypot(bounds.down.x, bounds.down.y)),
  }
  const levelled = warp(image, bounds, size)
  // Seen at an angle, the far lens is smaller. Frames are symmetrical, so the near half stands for both.
  const isAskew = Math.max(leftArea, rightArea) > Math.min(leftArea, rightArea) * 1.25
  return isAskew ? mirrored(levelled, leftArea > rightArea) : levelled
}

/** One side of the bridge, which is the emptiest column near the middle, and its mirror image. */
function mirrored({ width, height, data }: Image, keepsLeft: boolean): Image {
  const cover = (column: number): number => {
    let sum = 0
    for (let y = 0; y < height; y++) sum += data[(y * width + column) * 4 + 3]
    return sum
  }
  const middle = Array.from({ length: Math.round(width * 0.3) }, (_, offset) => Math.round(width * 0.35) + offset)
  const least = Math.min(...middle.map(cover))
  const bridge = quantile(
    middle.filter((column) => cover(column) <= least * 1.5),
    0.5,
  )
  const half = keepsLeft ? bridge : width - bridge
  const whole = new Uint8Array(half * 2 * height * 4)
  for (let pixel = 0; pixel < half * 2 * height; pixel++) {
    const fromEdge = Math.min(pixel % (half * 2), half * 2 - 1 - (pixel % (half * 2)))
    const source = (Math.floor(pixel / (half * 2)) * width + (keepsLeft ? fromEdge : width - 1 - fromEdge)) * 4
    whole.set(data.subarray(source, source + 4), pixel * 4)
  }
  return { width: half * 2, height, data: whole }
}

function partOf({ origin, across, down }: Frame, [left, right]: number[], [top, bottom]: number[]): Frame {
  return {
    origin: { x: origin.x + across.x * left + down.x * top, y: origin.y + across.y * left + down.y * top },
    across: { x: across.x * (right - left), y: across.y * (right - left) },
    down: { x: down.x * (bottom - top), y: down.y * (bottom - top) },
  }
}

/** Makes a plain backdrop transparent, and takes its colour out of the edges. A cut-out is left as it is. */
function keyed(image: Image): Image {
  const { width, height, data } = image
  if (data[3] < 255) return image
  const raster = shrink(image, image)
  const border = maskWhere(image, (_, x, y) => Math.min(x, y, width - 1 - x, height - 1 - y) < 3)
  const backdrop = typicalColour(raster, pixelsOf(border))
  for (let pixel = 0; pixel < width * height; pixel++) {
    const offsets = colourAt(raster, pixel).map((level, channel) => level - backdrop[channel])
    const alpha = clamp((Math.max(...offsets.map(Math.abs)) - SHADOW_LEVELS) / (SOLID_LEVELS - SHADOW_LEVELS), 0, 1)
    const unmixed = offsets.map((offset, channel) => clamp(backdrop[channel] + offset / Math.max(0.4, alpha), 0, 255))
    data.set([...unmixed, alpha * 255], pixel * 4)
  }
  return image
}
