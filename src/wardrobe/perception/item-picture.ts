/** What an item's product picture shows: where the item is, and how it is cut. */
import type { Image } from '../../engine/core/image/image'
import { maskPieces } from '../../engine/core/image/pieces'
import type { Category } from '../../shared/wardrobe/categories'
import type { Mask } from '../ports'
import { colourAt, labDistance, toLab, typicalColour } from './colour'
import { CLOTHES, LABELS, LOWER, labelled, type Parse, parsePicture, UPPER } from './parse'
import { findProduct } from './product'
import { fitted, shrink } from './raster'
import {
  areaOf,
  boundsOf,
  erode,
  grow,
  intersect,
  inverse,
  maskOfPieces,
  maskWhere,
  opened,
  pixelsOf,
  resizeMask,
  shareIn,
  subtract,
} from './regions'
import { readTraits, type Traits } from './traits'

export interface ItemPicture extends Parse {
  /** Where the item is, at the raster's size. */
  mask: Mask
  /** Of a garment alone. */
  traits?: Traits
}

const SIDE = 400
/** In Lab. */
const BACKDROP_SPREAD = 6
const known = new WeakMap<Image, Map<Category, Promise<ItemPicture>>>()

export const isGarment = (category: Category): boolean => ['top', 'bottom', 'dress', 'outerwear'].includes(category)

/** One picture is looked at once for a category. */
export function readItemPicture(image: Image, category: Category): Promise<ItemPicture> {
  const byCategory = known.get(image) ?? new Map()
  const picture = byCategory.get(category) ?? lookAt(image, category)
  known.set(image, byCategory.set(category, picture))
  return picture
}

async function lookAt(image: Image, category: Category): Promise<ItemPicture> {
  const raster = shrink(image, fitted(image, SIDE))
  const parse = await parsePicture(image, raster, { left: 0, top: 0, right: raster.width, bottom: raster.height })
  const mask = itemIn(image, parse, category)
  return { ...parse, mask, traits: isGarment(category) ? await readTraits(image, mask) : undefined }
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
  const half = category === 'bottom' ? labelled(parse, LOWER) : upperHalf(parse)
  const clothes = labelled(parse, CLOTHES)
  const choices = isWorn ? [category === 'dress' ? clothes : half, clothes] : [labelled(parse, LABELS.slice(1))]
  for (const choice of choices) {
    const pieces = maskPieces(choice)
    const large = pieces.filter(({ pixels }) => pixels.length > pieces[0].pixels.length * 0.3)
    const mask = withoutBackdrop(parse, maskOfPieces(choice, large))
    if (areaOf(mask) > area * 0.04) return mask
  }
  return resizeMask(findProduct(image).mask, parse.raster)
}

/** The parser takes a denim jacket for jeans, which would not begin as high as the top under it. */
function upperHalf(parse: Parse): Mask {
  const [upper, clothes] = [labelled(parse, UPPER), labelled(parse, CLOTHES)]
  const { top, bottom } = boundsOf(upper)
  const isJacket = boundsOf(opened(labelled(parse, LOWER), 4)).top < top + (bottom - top) * 0.2
  return isJacket ? maskWhere(clothes, (pixel, _, y) => clothes.data[pixel] && y < bottom) : upper
}

/** The parser closes the narrow gaps beside a sleeve and between two legs, where the backdrop shows. */
function withoutBackdrop({ raster }: Parse, item: Mask): Mask {
  const around = subtract(grow(item, 8), item)
  const backdrop = toLab(typicalColour(raster, pixelsOf(around)))
  const alike = maskWhere(item, (pixel) => labDistance(toLab(colourAt(raster, pixel)), backdrop, 1) < BACKDROP_SPREAD)
  // An item of the backdrop's own colour has no gaps that could be told from it.
  if (shareIn(alike, pixelsOf(item)) > 0.2) return item
  const rim = inverse(erode(item, 4))
  const gaps = maskPieces(intersect(alike, item)).filter(
    ({ left, top, right, bottom, pixels }) => bottom - top > right - left && pixels.some((pixel) => rim.data[pixel]),
  )
  return subtract(item, maskOfPieces(item, gaps))
}
