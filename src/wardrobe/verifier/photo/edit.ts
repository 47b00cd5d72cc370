/** A photo and an editor's result side by side, both parsed, on one raster. */
import type { Image } from '../../../engine/core/image/image'
import type { Category } from '../../../shared/wardrobe/categories'
import { type Cut, cutOf } from '../../masks/cut'
import { wornIn } from '../../masks/zones'
import { type Anatomy, keepPerson, nameByPlace } from '../../perception/anatomy'
import { ARM, type BodyParts, divideBody } from '../../perception/body-parts'
import { type ItemPicture, isGarment, readItemPicture } from '../../perception/item-picture'
import { LABELS, type Label, LOWER, labelled, likenessByPixel, type Parse, parsePicture } from '../../perception/parse'
import { shrink } from '../../perception/raster'
import {
  areaOf,
  grow,
  intersect,
  maskOfPieces,
  maskWhere,
  opened,
  resizeMask,
  subtract,
} from '../../perception/regions'
import { unionOf } from '../../pixels'
import type { ItemInput, Mask, NamedItem } from '../../ports'
import { differences } from '../compare'
import { INNER, underJacket } from './jacket'

export interface Edit {
  /** The result at the photo's size and position. */
  aligned: Image
  before: Anatomy
  after: Parse & BodyParts & { outline: Mask }
  /** How far each pixel differs, in levels. */
  levels: Float32Array
  /** The pixels that differ by more than an editor's noise. */
  changed: Mask
  /** How alike each pixel's patch looks to DINOv2 in both pictures, from -1 to 1. */
  likeness: Float32Array
  /** What the result shows as the photo does, even if the editor drew it again. */
  kept: Mask
  items: EditedItem[]
}

export interface EditedItem {
  input: ItemInput<NamedItem>
  pictures: ItemPicture[]
  cut: Cut
  zone: Mask
  /** What the item was to replace, in the photo. */
  old: Mask
  /** The item, in the result. */
  worn: Mask
  /** Whether it is a top that a jacket covers in part. */
  isUnderJacket: boolean
}

const PARTNERS: Partial<Record<Category, Label[]>> = { top: ['outerwear'], outerwear: INNER }
const CHANGED_LEVELS = 9
/** A thing that was kept looks this alike to DINOv2 in both pictures, and differs by fewer than these levels. */
const SAME_THING = { likeness: 0.8, levels: 20 }
/** In torso lengths below the shoulders. */
const WAIST = 0.85
const LOWEST_TAIL = 1.35
/** A layer of which less than this share changed was left on. */
const KEPT_LAYER = 0.3

export async function readEdit(before: Anatomy, aligned: Image, inputs: ItemInput<NamedItem>[]): Promise<Edit> {
  const parse = await parsePicture(aligned, shrink(aligned, before.raster), before.box)
  const outline = keepPerson(parse, before.outline, before.torso * 0.6)
  const after = { ...parse, ...divideBody(before.person, outline, before.scale), outline }
  nameByPlace(after, after)
  const levels = differences(before.raster, after.raster)
  const changed = maskWhere(outline, (pixel) => levels[pixel] > CHANGED_LEVELS)
  const likeness = likenessByPixel(before, after)
  const kept = maskWhere(outline, (pixel) => likeness[pixel] > SAME_THING.likeness && levels[pixel] < SAME_THING.levels)
  const isLayered = ['top', 'outerwear'].every((layer) => inputs.some(({ item }) => item.category === layer))
  const items: EditedItem[] = []
  for (const input of inputs) {
    const { category } = input.item
    const pictures: ItemPicture[] = []
    for (const image of input.images) pictures.push(await readItemPicture(image, category))
    const zone = resizeMask(input.region, outline)
    const isLeftOn = (layer: Mask): boolean =>
      areaOf(layer) > (before.torso * 0.4) ** 2 && areaOf(intersect(layer, changed)) < areaOf(layer) * KEPT_LAYER
    const layers = otherLayers(before, input).filter(isLeftOn)
    const otherHalf = unionOf([otherHalfOf(before, category, kept, changed), missedBottom(before, after, category)])
    // A top and a jacket that are put on together are told apart by their labels.
    const partner = labelled(after, (isLayered && PARTNERS[category]) || [])
    const under = category === 'outerwear' && !isLayered ? [underJacket(before, after).top] : []
    const unchanged = [otherHalf, ...under, ...layers.map((layer) => subtract(layer, changed))]
    const shown = isGarment(category)
      ? wornIn({ ...after, torso: before.torso }, category)
      : intersect(labelled(after, LABELS.slice(3)), changed)
    items.push({
      input,
      pictures,
      cut: cutOf(input.item, pictures[0]),
      zone,
      old: intersect(subtract(wornIn(before, category), otherHalf, ...layers, ...under), zone),
      worn: opened(intersect(subtract(shown, partner, ...unchanged), zone), 1),
      isUnderJacket: category === 'top' && (isLayered || isLeftOn(labelled(before, ['outerwear']))),
    })
  }
  return { aligned, before, after, levels, changed, likeness, kept, items }
}

/** The clothes that were kept across the waist from an item. The parser easily takes them for one dress with it. */
function otherHalfOf(before: Anatomy, category: Category, kept: Mask, changed: Mask): Mask {
  const { torso, levelAt, partAt } = before
  const isBelow = (pixel: number): boolean =>
    levelAt(pixel) > WAIST || ['thigh', 'shin', 'foot'].includes(partAt(pixel))
  const isAcross = (pixel: number): boolean =>
    category === 'bottom' ? !isBelow(pixel) : ['top', 'outerwear'].includes(category) && isBelow(pixel)
  const seeds = opened(
    maskWhere(
      kept,
      (pixel) => kept.data[pixel] && ![...ARM, 'hand', 'none'].includes(partAt(pixel)) && isAcross(pixel),
    ),
    torso * 0.05,
  )
  // Beside the new garment a patch looks different though its own pixels do not.
  const doubtful = subtract(labelled(before, ['dress']), opened(changed, 1))
  // The old garment may reach across the waist itself: a shirt's tail, a coat's skirt or a high waistband.
  const top = labelled(before, ['top'])
  const tail = maskWhere(top, (pixel) => top.data[pixel] && levelAt(pixel) < LOWEST_TAIL)
  const old = category === 'bottom' ? [labelled(before, LOWER)] : [tail, labelled(before, ['outerwear'])]
  return unionOf([subtract(seeds, ...old), intersect(grow(seeds, torso * 0.3), doubtful)])
}

/** On someone who sits, the parser may take the bottom for part of the top, until the top is another colour. */
function missedBottom(before: Anatomy, after: Parse, category: Category): Mask {
  const bottom = labelled(after, LOWER)
  const isMissed = category === 'top' && areaOf(labelled(before, [...LOWER, 'dress'])) < areaOf(bottom) * 0.3
  return isMissed ? bottom : maskOfPieces(bottom, [])
}

/** A top may go under the jacket that is worn, or over a dress, as well as take its place. */
function otherLayers(before: Anatomy, { item: { category } }: ItemInput<NamedItem>): Mask[] {
  if (category !== 'top') return []
  const dress = labelled(before, ['dress'])
  return [labelled(before, ['outerwear']), maskWhere(dress, (pixel) => dress.data[pixel] && before.levelAt(pixel) > 1)]
}
