/** What an item's product picture shows: where the item is, and how it is cut. */
import type { Image } from '../../engine/core/image/image'
import { maskPieces } from '../../engine/core/image/pieces'
import type { Category } from '../../shared/wardrobe/categories'
import { unionOf } from '../pixels'
import type { Mask } from '../ports'
import { CLOTHES, LABELS, LOWER, labelled, type Parse, parsePicture, UPPER } from './parse'
import { findProduct } from './product'
import { fitted, shrink } from './raster'
import { areaOf, maskOfPieces, maskWhere, resizeMask, subtract, withoutHoles } from './regions'

export interface ItemPicture extends Parse {
  /** Where the item is, at the raster's size. */
  mask: Mask
}

const SIDE = 400
const known = new WeakMap<Image, Promise<Parse>>()

export const isGarment = (category: Category): boolean => ['top', 'bottom', 'dress', 'outerwear'].includes(category)

export async function readItemPicture(image: Image, category: Category): Promise<ItemPicture> {
  const parsing = known.get(image) ?? parseWhole(image)
  known.set(image, parsing)
  const parse = await parsing
  return { ...parse, mask: itemIn(image, parse, category) }
}

function parseWhole(image: Image): Promise<Parse> {
  const raster = shrink(image, fitted(image, SIDE))
  return parsePicture(image, raster, { left: 0, top: 0, right: raster.width, bottom: raster.height })
}

function itemIn(image: Image, parse: Parse, category: Category): Mask {
  const area = parse.labels.length
  const opaque = resizeMask(
    maskWhere(image, (pixel) => image.data[pixel * 4 + 3] > 200),
    parse.raster,
  )
  const isWorn = areaOf(labelled(parse, ['skin'])) > area * 0.015 && isGarment(category)
  const cutOut = maskWhere(opaque, (pixel) => opaque.data[pixel] === 255)
  if (!isWorn && areaOf(cutOut) > 0 && areaOf(cutOut) < area * 0.95) return cutOut
  // On a model, the other half of the outfit is not the item.
  const half = category === 'bottom' ? LOWER : category === 'dress' ? CLOTHES : UPPER
  for (const labels of isWorn ? [half, CLOTHES] : [LABELS.slice(1)]) {
    const pieces = maskPieces(labelled(parse, labels))
    const large = pieces.filter(({ pixels }) => pixels.length > pieces[0].pixels.length * 0.3)
    const cloth = maskOfPieces(parse.raster, large)
    // The parser takes a face in a print for skin and hair.
    const prints = subtract(withoutHoles(cloth), labelled(parse, ['background']))
    const mask = withoutHoles(unionOf([cloth, prints]), area * 0.02)
    if (areaOf(mask) > area * 0.04) return mask
  }
  return resizeMask(findProduct(image).mask, parse.raster)
}
