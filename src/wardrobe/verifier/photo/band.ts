import { maskPieces } from '../../../engine/core/image/pieces'
import { colourAt, labDistance, paletteOf, toLab } from '../../perception/colour'
import { labelled } from '../../perception/parse'
import type { Raster } from '../../perception/raster'
import { boundsOf, erode, grow, maskWhere, opened, pixelsOf, subtract } from '../../perception/regions'
import type { Mask } from '../../ports'
import type { Edit } from './edit'

/** These are in torso lengths. */
const LEAST_WIDTH = 0.28
const MOST_HEIGHT = 0.13
const LEAST_CONTRAST = 20

/** Whether a band crosses the waist that is unlike what lies above and below it, and that neither the photo nor an item has. */
export function hasAddedBand({ before, after, items }: Edit, area: Mask): boolean {
  if (items.some(({ input }) => input.item.category === 'belt')) return false
  const { torso } = before
  const step = Math.round(torso * MOST_HEIGHT) * area.width
  const waist = pixelsOf(subtract(area, grow(labelled(after, ['skin', 'hair']), 1))).filter(
    (pixel) =>
      Math.abs(after.levelAt(pixel) - 0.9) < 0.4 &&
      after.outline.data[pixel - step] &&
      after.outline.data[pixel + step],
  )
  const hems = items.flatMap(({ pictures, input }) =>
    pictures.map(({ raster, mask }) => {
      const { top, bottom } = boundsOf(mask)
      const isAtWaist = (pixel: number): boolean =>
        pixel / mask.width > (top + bottom) / 2 || !['top', 'outerwear'].includes(input.item.category)
      return paletteOf(raster, pixelsOf(erode(mask, 3)).filter(isAtWaist), {
        coverage: 0.96,
        gains: [0.6, 0.8, 1, 1.2],
        tolerance: 8,
      })
    }),
  )
  const bandIn = (raster: Raster): Mask => {
    const band = { ...area, data: new Uint8Array(area.data.length) }
    for (const pixel of waist) {
      const own = toLab(colourAt(raster, pixel))
      const isUnlike = (other: number): boolean => labDistance(own, toLab(colourAt(raster, other)), 1) > LEAST_CONTRAST
      if (isUnlike(pixel - step) && isUnlike(pixel + step)) band.data[pixel] = 255
    }
    return band
  }
  const fresh = subtract(bandIn(after.raster), grow(opened(bandIn(before.raster), 1), 2))
  const foreign = maskWhere(
    area,
    (pixel) => fresh.data[pixel] && !hems.some((has) => has(colourAt(after.raster, pixel))),
  )
  // A buckle parts a belt in two, and the shadow under a hem is thinner than one.
  const pieces = maskPieces(grow(opened(foreign, Math.max(1, torso * 0.01)), torso * 0.04))
  const widths = pieces
    .filter(({ left, top, right, bottom }) => right - left > (bottom - top) * 1.7)
    .map(({ left, right }) => (right - left) / torso - 0.08)
  return widths.some((width) => width > LEAST_WIDTH)
}
