/** Whether the area under an item's mask now shows that item, as far as colour and strength of pattern can tell. */
import { colourAt, labDistance, meanColour, type Palette, paletteOf, type Triple, toLab } from '../perception/colour'
import { findProduct, type Product } from '../perception/product'
import { blur, quantile, type Raster } from '../perception/raster'
import { distancesFrom, erode, grow, inverse, maskWhere, pixelsOf, resizeMask } from '../perception/regions'
import type { ItemInput, Mask } from '../ports'
import type { Overlay } from './align'
import { blocking, type ItemFinding, percent, unfaithful } from './faults'
import { hasAddedLettering } from './lettering'
import { judgeMarks } from './marks'

const GARMENTS = ['top', 'bottom', 'dress', 'outerwear']
/** The share of its region that must change. An accessory fills little of the room it is given. */
const LEAST_CHANGE = { garment: 0.3, accessory: 0.04 }
const CHANGED_LEVELS = 4
/** A lining or print of the floor's colour leaves a gap in a product's mask, up to twice this many pixels wide. */
const LINING = 10
const LEAST_ITEM_SHARE = 0.7
/** The light on the person is not the light on the product. */
const GAINS = [0.55, 0.7, 0.85, 1, 1.2, 1.45]

export function judgePhotoItem(
  input: ItemInput,
  before: Raster,
  laid: Overlay,
  body: Mask,
  isSkin: Palette,
): ItemFinding {
  const { item, images } = input
  const { name, category } = item
  const isGarment = GARMENTS.includes(category)
  const region = resizeMask(input.region, before)
  const inside = maskWhere(region, (pixel) => region.data[pixel] > 128 && (!isGarment || body.data[pixel]))
  const area = pixelsOf(inside).length
  const changed = maskWhere(region, (pixel) => inside.data[pixel] && laid.levels[pixel] > CHANGED_LEVELS)
  if (area === 0 || pixelsOf(changed).length < area * LEAST_CHANGE[isGarment ? 'garment' : 'accessory']) {
    return unfaithful(category, `${name} was not put on: too little changed there.`)
  }
  // Frames are laid on from the product's own pixels, and lenses take the colour of what is behind them.
  if (category === 'eyewear') return {}

  const products = images.map(findProduct)
  const palettes = products.map(({ raster, mask }) =>
    paletteOf(raster, pixelsOf(erode(grow(mask, LINING), LINING)), { leastShare: 0.001, gains: GAINS, tolerance: 8 }),
  )
  const isItem: Palette = (colour) => palettes.some((palette) => palette(colour))
  const isBared = baredTest(before, inside, body, isSkin, Math.sqrt(area) * 0.1)
  const depth = distancesFrom(inverse(isGarment ? inside : changed))
  const { after } = laid
  const worn = maskWhere(region, (pixel) => {
    if (depth[pixel] < (isGarment ? 2.5 : 1.5)) return false
    const colour = colourAt(after, pixel)
    return isItem(colour) || (changed.data[pixel] && !isBared(pixel, colour))
  })
  const pixels = pixelsOf(worn)
  const foreign = maskWhere(region, (pixel) => worn.data[pixel] && !isItem(colourAt(after, pixel)))
  const itemArea = pixels.length - pixelsOf(foreign).length
  const leastArea = Math.max(
    1,
    pixels.length * LEAST_ITEM_SHARE,
    isGarment ? pixelsOf(erode(inside, 2)).length * 0.4 : 0,
  )
  if (itemArea < leastArea) {
    return unfaithful(category, `Only ${percent(itemArea / area)} of the edited area has the colours of ${name}.`)
  }
  const look = lookOf({ raster: after, mask: worn })
  const mismatches = products.map((product) => mismatch(look, lookOf(product), isGarment))
  if (mismatches.every(Boolean)) return unfaithful(category, `${name} ${mismatches[0]}.`)
  const cloth = { raster: after, mask: maskWhere(region, (pixel) => depth[pixel] >= 2.5) }
  if (isGarment && hasAddedLettering(cloth, products)) {
    const evidence = `${name} has lettering or a row of marks that the item does not have.`
    return { fault: blocking('UNAPPROVED_ITEM', 'OUTFIT-R007', category, evidence) }
  }
  return judgeMarks(foreign, pixels.length, input)
}

/** A smaller garment bares skin anywhere, and background along its edge. */
function baredTest(
  before: Raster,
  inside: Mask,
  body: Mask,
  isSkin: Palette,
  reach: number,
): (pixel: number, colour: Triple) => boolean {
  const ring = pixelsOf(grow(inside, reach)).filter((pixel) => !body.data[pixel])
  const isGround = paletteOf(before, ring, { leastShare: 0.01, gains: [0.9, 1], tolerance: 6 })
  const depth = distancesFrom(inverse(body))
  return (pixel, colour) => isSkin(colour) || (depth[pixel] < reach && isGround(colour))
}

interface Look {
  colour: Triple
  /** How far a pixel typically is from its surroundings, in Lab: high on a check, low on plain cloth with folds. */
  pattern: number
  /** The side of a square of the same area, in pixels. */
  side: number
}

function lookOf({ raster, mask }: Product): Look {
  const pixels = pixelsOf(mask)
  const side = Math.sqrt(pixels.length)
  const radius = Math.max(1, Math.round(side * 0.05))
  const [detail, surroundings] = [blur(raster, Math.round(side * 0.008)), blur(raster, radius)]
  const contrasts = pixelsOf(erode(mask, radius)).map((pixel) =>
    labDistance(toLab(colourAt(detail, pixel)), toLab(colourAt(surroundings, pixel)), 1),
  )
  return { colour: toLab(meanColour(raster, pixels)), pattern: quantile(contrasts, 0.5), side }
}

function mismatch(worn: Look, product: Look, isGarment: boolean): string | undefined {
  const lighter = worn.colour[0] - product.colour[0]
  if (Math.abs(lighter) > 20) return `is much ${lighter > 0 ? 'lighter' : 'darker'} than the item`
  const vividness = Math.hypot(product.colour[1], product.colour[2])
  if (labDistance(worn.colour, product.colour, 0) > 9 + vividness * 0.3) return 'is another colour than the item'
  if (worn.side < 15) return undefined
  if (isGarment && worn.side >= 30 && product.pattern > 6 && worn.pattern < product.pattern * 0.3)
    return "is plain, without the item's pattern"
  if (worn.pattern > product.pattern * 1.4 + 3) return 'has a pattern that the item does not have'
  return undefined
}
