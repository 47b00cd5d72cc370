/** A photo and an editor's result side by side, both parsed, on one raster. */
import type { Image } from '../../../engine/core/image/image'
import { type Cut, cutOf } from '../../masks/cut'
import { wornIn } from '../../masks/zones'
import { type Anatomy, keepPerson } from '../../perception/anatomy'
import { type BodyParts, divideBody } from '../../perception/body-parts'
import { type ItemPicture, isGarment, readItemPicture } from '../../perception/item-picture'
import { LABELS, labelled, type Parse, parsePicture } from '../../perception/parse'
import { shrink } from '../../perception/raster'
import { areaOf, intersect, maskWhere, opened, resizeMask, subtract } from '../../perception/regions'
import type { ItemInput, Mask, NamedItem } from '../../ports'
import { differences } from '../compare'

export interface Edit {
  before: Anatomy
  after: Parse & BodyParts & { outline: Mask }
  /** How far each pixel differs, in levels. */
  levels: Float32Array
  /** The pixels that differ by more than an editor's noise. */
  changed: Mask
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
}

const CHANGED_LEVELS = 9
/** A layer of which less than this share changed was left on. */
const KEPT_LAYER = 0.3

export async function readEdit(before: Anatomy, aligned: Image, inputs: ItemInput<NamedItem>[]): Promise<Edit> {
  const parse = await parsePicture(aligned, shrink(aligned, before.raster), before.box)
  const outline = keepPerson(parse, before.outline, before.torso * 0.6)
  const after = { ...parse, ...divideBody(before.person, outline, before.scale), outline }
  const levels = differences(before.raster, after.raster)
  const changed = maskWhere(outline, (pixel) => levels[pixel] > CHANGED_LEVELS)
  const items: EditedItem[] = []
  for (const input of inputs) {
    const { category } = input.item
    const pictures: ItemPicture[] = []
    for (const image of input.images) pictures.push(await readItemPicture(image, category))
    const zone = resizeMask(input.region, outline)
    const isLeftOn = (layer: Mask): boolean =>
      areaOf(layer) > (before.torso * 0.4) ** 2 && areaOf(intersect(layer, changed)) < areaOf(layer) * KEPT_LAYER
    const layers = otherLayers(before, input).filter(isLeftOn)
    const unchanged = layers.map((layer) => subtract(layer, changed))
    const shown = isGarment(category)
      ? wornIn({ ...after, torso: before.torso }, category)
      : intersect(labelled(after, LABELS.slice(3)), changed)
    items.push({
      input,
      pictures,
      cut: await cutOf(input.item, pictures[0]),
      zone,
      old: intersect(subtract(wornIn(before, category), ...layers), zone),
      worn: opened(intersect(subtract(shown, ...unchanged), zone), 1),
    })
  }
  return { before, after, levels, changed, items }
}

/** A top may go under the jacket that is worn, or over a dress, as well as take its place. */
function otherLayers(before: Anatomy, { item: { category } }: ItemInput<NamedItem>): Mask[] {
  if (category === 'outerwear') return [labelled(before, ['top', 'dress'])]
  if (category !== 'top') return []
  const dress = labelled(before, ['dress'])
  return [labelled(before, ['outerwear']), maskWhere(dress, (pixel) => dress.data[pixel] && before.levelAt(pixel) > 1)]
}
