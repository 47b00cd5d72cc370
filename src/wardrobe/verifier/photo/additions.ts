/** Finds what the result shows on the person that is neither an item nor something of their own. */
import { maskPieces } from '../../../engine/core/image/pieces'
import { colourAt, labDistance, type Palette, paletteOf, toLab, typicalColour } from '../../perception/colour'
import { isGarment } from '../../perception/item-picture'
import { labelled } from '../../perception/parse'
import { quantile, type Raster } from '../../perception/raster'
import {
  areaOf,
  erode,
  grow,
  intersect,
  maskOfPieces,
  maskWhere,
  opened,
  pixelsOf,
  shareIn,
  subtract,
} from '../../perception/regions'
import { unionOf } from '../../pixels'
import type { Mask } from '../../ports'
import { blemished, blocking, type ItemFinding, unfaithful } from '../faults'
import { hasAddedBand } from './band'
import type { Edit, EditedItem } from './edit'
import { coloursOf, isPlain } from './look'

/** Sizes are the side of a square of the same area, in torso lengths. A print is never redrawn in its exact colours. */
const SMALLEST = { onWrist: 0.04, onSkin: 0.065, onPlain: 0.085, panel: 0.14, onPrint: 0.2 }
/** In Lab, from the garment's typical colour. */
const SAME_CLOTH = 11
/** A waistband's depth, in torso lengths. */
const WAISTBAND = 0.15
/** The parser's edge may be out by this much, in torso lengths, and take in what lies beside the garment. */
const RIM = 0.03
const LARGEST_REPAIR = 0.16

export function judgeAdditions(edit: Edit, pasted: Mask): ItemFinding[] {
  const { before, after, changed, items } = edit
  const { torso } = before
  const own = (mask: Mask, coverage: number, gains: number[]): Palette =>
    paletteOf(before.raster, pixelsOf(erode(mask, 1)), { coverage, gains, tolerance: 7 })
  const isSkin = own(labelled(before, ['skin']), 0.95, [0.6, 0.8, 1, 1.2, 1.45])
  const drawn = subtract(intersect(erode(after.outline, 2), pasted, changed), grow(labelled(after, ['hair']), 2))
  const unlike = (area: Mask, ...palettes: Palette[]): Mask => {
    const { data } = intersect(area, drawn)
    return maskWhere(area, (pixel) => data[pixel] && !palettes.some((has) => has(colourAt(after.raster, pixel))))
  }
  const sizeOf = (mask: Mask): number => Math.sqrt(maskPieces(mask)[0]?.pixels.length ?? 0) / torso
  const added = (region: string, evidence: string): ItemFinding => ({
    fault: blocking('UNAPPROVED_ITEM', 'OUTFIT-R012', region, evidence),
  })
  const findings: ItemFinding[] = []
  const worn = unionOf(items.map((item) => item.worn))
  const palettes = items.map((item) => coloursOf(item, 0.995))

  const limbs = maskWhere(worn, (pixel) => ['neck', 'forearm', 'hand'].includes(after.partAt(pixel)))
  const bare = intersect(
    unionOf([limbs, labelled(after, ['skin', 'accessory'])]),
    grow(labelled(after, ['skin']), torso * 0.05),
  )
  const onSkin = opened(
    unlike(subtract(bare, grow(opened(worn, torso * 0.05), 2)), isSkin, ...items.map((item) => coloursOf(item, 0.9))),
    1,
  )
  if (sizeOf(onSkin) > SMALLEST.onSkin || sizeOf(newOnWrists(edit, pasted)) > SMALLEST.onWrist)
    findings.push(added('skin', 'Something was added on the skin, such as a watch or a tattoo.'))

  if (hasAddedBand(edit, intersect(erode(after.outline, 2), pasted))) {
    findings.push(added('waist', 'A belt or a band was added at the waist.'))
  }

  const [shoes, shoesBefore] = [after, before].map((parse) => areaOf(labelled(parse, ['footwear'])))
  const newShoes = areaOf(intersect(labelled(after, ['footwear']), drawn))
  const isShod = items.some(({ input }) => input.item.category === 'footwear')
  if (!isShod && shoes > shoesBefore * 1.7 && newShoes > (torso * 0.25) ** 2) {
    findings.push(added('feet', 'The footwear changed, which was not asked for.'))
  }

  const nearSkin = grow(labelled(after, ['skin']), torso * 0.05)
  for (const item of items.filter(({ input }) => isGarment(input.item.category))) {
    const cloth = erode(aboveHem(after, item), Math.max(2, torso * RIM))
    const foreign = withoutGaps(edit, unlike(cloth, ...palettes, litAs(after.raster, cloth)))
    const { name, category } = item.input.item
    findings.push(
      hasAddedPanel(edit, item, nearSkin)
        ? unfaithful(category, `${name} has a patch of a colour that the item does not have.`)
        : judgeCloth(edit, item, unionOf([subtract(foreign, nearSkin), unlike(foreign, isSkin)])),
    )
  }
  return findings
}

/** Under a top an editor must draw the waistband that the old one hid, and the parser may take that for the top. */
function aboveHem({ levelAt, partAt }: Edit['after'], { input, worn }: EditedItem): Mask {
  if (input.item.category !== 'top') return worn
  const isOnTrunk = (pixel: number): boolean => ['torso', 'thigh'].includes(partAt(pixel))
  const hem = quantile(pixelsOf(worn).filter(isOnTrunk).map(levelAt), 0.99)
  return maskWhere(
    worn,
    (pixel) => worn.data[pixel] && partAt(pixel) !== 'neck' && !(isOnTrunk(pixel) && levelAt(pixel) > hem - WAISTBAND),
  )
}

/** The area's usual colour, in any light. The light on a person tints the whole garment, and `mismatch` judges that. */
function litAs(raster: Raster, area: Mask): Palette {
  const usual = toLab(typicalColour(raster, pixelsOf(area)))
  return (colour) => labDistance(toLab(colour), usual, 0.4) < SAME_CLOTH + 0.25 * Math.hypot(usual[1], usual[2])
}

/** The parser closes the upright slits beside an arm and between the legs, where the scene shows through. */
function withoutGaps({ before: { torso }, after }: Edit, marks: Mask): Mask {
  const around = pixelsOf(subtract(grow(after.outline, torso * 0.2), after.outline))
  const isScene = paletteOf(after.raster, around, { coverage: 0.97, gains: [0.7, 0.85, 1], tolerance: 7 })
  const gaps = maskPieces(marks).filter(
    ({ left, top, right, bottom, pixels }) =>
      bottom - top > right - left && isScene(typicalColour(after.raster, pixels)),
  )
  return subtract(marks, maskOfPieces(marks, gaps))
}

/** A watch may have the colours of the item or of shaded skin, so the parser's word is taken for it. */
function newOnWrists({ before, after, changed, items }: Edit, pasted: Mask): Mask {
  const isAsked = items.some(({ input }) => ['watch', 'jewelry', 'gloves'].includes(input.item.category))
  const own = grow(labelled(before, ['accessory']), before.torso * 0.05)
  const { data } = subtract(intersect(labelled(after, ['accessory']), pasted, changed), own)
  return maskWhere(pasted, (pixel) => !isAsked && data[pixel] && ['forearm', 'hand'].includes(after.partAt(pixel)))
}

/**
 * Whether a plain garment has solid patches outside its item's main colours, and more of them than the item's picture.
 * The item's rarer colours are left out, because its shadows would excuse a black panel.
 */
function hasAddedPanel({ before: { torso }, after, changed }: Edit, item: EditedItem, nearSkin: Mask): boolean {
  if (!item.pictures.every(isPlain)) return false
  const isMain = coloursOf(item, 0.9)
  const patchesOf = (raster: Raster, area: Mask, scale: number): number[][] => {
    const isUsual = litAs(raster, area)
    const other = maskWhere(
      area,
      (pixel) => area.data[pixel] && ![isMain, isUsual].some((has) => has(colourAt(raster, pixel))),
    )
    return maskPieces(opened(other, Math.max(1, scale * 0.02))).map(({ pixels }) => pixels)
  }
  const own = item.pictures.map(({ raster, mask }) => {
    // Laid flat, a garment is about a square of the torso's length.
    const side = Math.sqrt(areaOf(mask))
    return Math.sqrt(patchesOf(raster, erode(mask, 3), side).flat().length) / side
  })
  // The parser may take bare skin, or a strap that was there before, for part of the garment.
  const added = patchesOf(after.raster, erode(aboveHem(after, item), 1), torso).filter(
    (pixels) => shareIn(changed, pixels) > 0.5 && shareIn(nearSkin, pixels) < 0.05,
  )
  return Math.sqrt(added.flat().length) / torso > SMALLEST.panel + Math.max(...own)
}

/** `foreign` is where the garment has colours that its item lacks. */
function judgeCloth({ before: { torso } }: Edit, item: EditedItem, foreign: Mask): ItemFinding {
  const { name, category } = item.input.item
  const plain = item.pictures.every(isPlain)
  // The strokes of a word are one mark.
  const all = maskPieces(plain ? grow(foreign, 2) : opened(foreign, 1)).map((piece) => ({
    ...piece,
    pixels: piece.pixels.filter((pixel) => foreign.data[pixel]),
  }))
  const marks = all.filter(({ pixels }) => pixels.length > (torso * SMALLEST[plain ? 'onPlain' : 'onPrint']) ** 2)
  if (marks.length === 0) return {}
  const [{ left, top, right, bottom, pixels }] = marks
  const isSpot =
    marks.length === 1 && pixels.length < (torso * LARGEST_REPAIR) ** 2 && right - left < 3 * (bottom - top)
  if (isSpot) return blemished(category, name, grow(maskOfPieces(foreign, marks), 4))
  return unfaithful(category, `${name} shows something that the item does not have.`)
}
