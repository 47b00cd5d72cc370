/** Whether the new garment covers what its cut must, and the old one is gone. */

import { maskPieces } from '../../../engine/core/image/pieces'
import { ARM } from '../../perception/body-parts'
import { colourAt, paletteOf } from '../../perception/colour'
import { LOWER, labelled } from '../../perception/parse'
import { blur, greyOf, type Raster } from '../../perception/raster'
import {
  areaOf,
  erode,
  grow,
  intersect,
  maskWhere,
  opened,
  pixelsOf,
  shareIn,
  subtract,
} from '../../perception/regions'
import type { Edit, EditedItem } from './edit'
import { coloursOf } from './look'

/** A leftover is lit as it was in the photo, so the old garment's palette is a narrow one. */
const OLD_COLOURS = { coverage: 0.9, gains: [0.85, 1, 1.15], tolerance: 4 }

/** Why the garment's cut is not the item's, if it is not. */
export function cutFault({ before, after, changed }: Edit, { input, cut, worn }: EditedItem): string | undefined {
  const { category } = input.item
  const { partAt, along, levelAt } = after
  const { torso } = before
  const skin = labelled(after, ['skin'])
  const seen = pixelsOf(maskWhere(skin, (pixel) => skin.data[pixel] || worn.data[pixel]))
  /** The share of that stretch of the body which is bare, where enough of it shows. */
  const bare = (isThere: (pixel: number) => boolean): number | undefined => {
    const pixels = seen.filter(isThere)
    return pixels.length > (torso * 0.12) ** 2 ? shareIn(skin, pixels) : undefined
  }
  const onArm =
    (from: number, to: number) =>
    (pixel: number): boolean => {
      const joint = ARM.indexOf(partAt(pixel))
      return joint >= 0 && joint + along[pixel] > from && joint + along[pixel] < to
    }
  // Folded arms are broader than their bones.
  const nearArm = grow(
    maskWhere(skin, (pixel) => [...ARM, 'hand'].includes(partAt(pixel))),
    torso * 0.08,
  )
  const onBody =
    (from: number, to: number) =>
    (pixel: number): boolean =>
      ['torso', 'thigh', 'shin'].includes(partAt(pixel)) &&
      !(nearArm.data[pixel] && skin.data[pixel]) &&
      levelAt(pixel) > from &&
      levelAt(pixel) < to
  const [least, most] = cut.sleeves
  const sleeveEnd = category === 'bottom' ? undefined : bare(onArm(least - 0.25, least + 0.1))
  const pastSleeve = category === 'bottom' ? undefined : bare(onArm(most + 0.2, Math.min(1.9, most + 0.7)))
  // A half-length photo may end above the hem.
  const lowest = seen.filter(onBody(0, Infinity)).reduce((most, pixel) => Math.max(most, levelAt(pixel)), 0)
  const hemEnds = [
    bare(onBody(Math.max(0.45, cut.hem[0] - 0.35), cut.hem[0])),
    lowest < cut.hem[0] ? bare(onBody(Math.max(0.45, lowest - 0.2), lowest)) : 0,
  ]
  const below = pixelsOf(after.outline).filter(onBody(cut.hem[1] + 0.05, cut.hem[1] + 0.4))
  const isLonger = below.length > (torso * 0.25) ** 2 && shareIn(intersect(worn, changed), below) > 0.5
  if (least > 0 && sleeveEnd !== undefined && sleeveEnd > 0.65) return 'has shorter sleeves than the item'
  if (pastSleeve !== undefined && pastSleeve < 0.2) return 'has longer sleeves than the item'
  const hips = pixelsOf(after.outline).filter(onBody(0.9, 1.1))
  const isTuckedDress = category === 'dress' && shareIn(subtract(labelled(after, LOWER), changed), hips) > 0.5
  if (isTuckedDress || hemEnds.some((share = 0) => share > 0.5)) return 'is shorter than the item'
  return isLonger ? 'is longer than the item' : undefined
}

/** The size, in torso lengths, of what still shows of the old garment. */
export function leftoverSize(edit: Edit, item: EditedItem): number {
  const { before, after, levels, changed } = edit
  const alike = detailCorrelation(before.raster, after.raster, Math.max(3, Math.round(before.torso * 0.04)))
  const { old, worn } = item
  const isItem = coloursOf(item, 0.97)
  // The parser may take a phone or a waistband for part of the old garment, but those have other colours.
  const isOld = paletteOf(before.raster, pixelsOf(intersect(erode(old, 3), changed)), OLD_COLOURS)
  const inner = erode(old, 2)
  const left = maskWhere(old, (pixel) => {
    if (!old.data[pixel] || levels[pixel] > 6) return false
    const colour = colourAt(after.raster, pixel)
    if (!isOld(colour) || before.partAt(pixel) === 'hand') return false
    return (worn.data[pixel] && !isItem(colour)) || (inner.data[pixel] && alike[pixel] > 0.6)
  })
  return Math.sqrt(areaOf(opened(left, 1))) / before.torso
}

/** The size, in torso lengths, of the largest piece of an old sleeve that still shows on a forearm. */
export function leftCuffSize({ before, after, levels }: Edit, item: EditedItem): number {
  const { old, cut, input } = item
  if (input.item.category === 'bottom') return 0
  const isItem = coloursOf(item, 0.97)
  const body = subtract(erode(after.outline, 1), grow(labelled(after, LOWER), 1))
  const isSkin = paletteOf(before.raster, pixelsOf(erode(labelled(before, ['skin']), 2)), OLD_COLOURS)
  const isOld = paletteOf(before.raster, pixelsOf(erode(old, 3)), OLD_COLOURS)
  const left = maskWhere(old, (pixel) => {
    if (!old.data[pixel] || !body.data[pixel] || levels[pixel] > 12) return false
    const colour = colourAt(after.raster, pixel)
    return (
      ['forearm', 'hand'].includes(before.partAt(pixel)) &&
      isOld(colour) &&
      !isSkin(colour) &&
      (cut.sleeves[1] < 2 || !isItem(colour))
    )
  })
  return Math.sqrt(maskPieces(opened(left, 1))[0]?.pixels.length ?? 0) / before.torso
}

/** For each pixel, whether the two pictures have the same folds and seams round it, from -1 to 1. */
function detailCorrelation(first: Raster, second: Raster, radius: number): Float32Array {
  const [a, b] = [first, second].map((raster) => {
    const grey = greyOf(raster)
    const broad = blur(grey, 2).data
    return grey.data.map((level, pixel) => level - broad[pixel])
  })
  const [together, inFirst, inSecond] = [
    [a, b],
    [a, a],
    [b, b],
  ].map(([x, y]) => blur({ ...first, data: x.map((value, pixel) => value * y[pixel]) }, radius).data)
  return together.map((value, pixel) => value / Math.sqrt((inFirst[pixel] + 0.05) * (inSecond[pixel] + 0.05)))
}
