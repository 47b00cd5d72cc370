/** The colours and the strength of pattern of a garment, on a person or in its product picture. */
import {
  colourAt,
  labDistance,
  meanColour,
  type Palette,
  paletteOf,
  type Triple,
  toLab,
  typicalColour,
} from '../../perception/colour'
import type { Product } from '../../perception/product'
import { blur, clamp, greyOf, quantile } from '../../perception/raster'
import { erode, pixelsOf } from '../../perception/regions'
import type { EditedItem } from './edit'

/** The light on the person is not the light on the product. */
const GAINS = [0.5, 0.62, 0.75, 0.87, 1, 1.15, 1.3, 1.5]
/** SigLIP names a colour as a viewer does, allowing for shade. */
const SAME_NAME = { hardly: 0.48, surely: 0.78 }
/** In Lab, how much darker than its picture a worn item may be. */
const DARKER = { usual: 16, inShade: 29 }
const LEAST_SHADING = 0.4
/** In Lab. Light, and a print that a tucked hem leaves in another place, part a garment's halves by less than this. */
const MOST_HALVES = 16

interface Look {
  colour: Triple
  /** The lightness of the picture's brightest parts, which says how well it is lit. */
  white: number
  /** How far a pixel typically is from its surroundings, in Lab: high on a check, low on plain cloth with folds. */
  pattern: number
  /** The same for the more contrasting pixels, which on plain cloth are its folds. */
  shading: number
  /** The same for the most contrasting tenth, which is high for a print on plain cloth. */
  print: number
  /** In Lab, the colours of its upper and its lower half, and of each sixth from the top down. */
  halves: Triple[]
  bands: Triple[]
  /** The side of a square of the same area, in pixels. */
  side: number
}

const looks = new WeakMap<Product, Look>()

/** The item's commonest colours, which together cover that share of it. */
export function coloursOf({ pictures }: EditedItem, coverage: number): Palette {
  const palettes = pictures.map(({ raster, mask }) =>
    paletteOf(raster, pixelsOf(erode(mask, 3)), { coverage, gains: GAINS, tolerance: 8 }),
  )
  return (colour) => palettes.some((palette) => palette(colour))
}

export const isPlain = (picture: Product): boolean => lookOf(picture).print < 10

function lookOf(product: Product): Look {
  const known = looks.get(product)
  if (known) return known
  const { raster, mask } = product
  const pixels = pixelsOf(erode(mask, 2))
  const side = Math.sqrt(pixels.length)
  const radius = Math.max(1, Math.round(side * 0.05))
  const [detail, surroundings] = [blur(raster, Math.round(side * 0.008)), blur(raster, radius)]
  const contrasts = pixelsOf(erode(mask, radius * 1.5 + 2))
    .filter((_, index) => index % 3 === 0)
    .map((pixel) => labDistance(toLab(colourAt(detail, pixel)), toLab(colourAt(surroundings, pixel)), 1))
  const brightest = quantile(
    greyOf(raster).data.filter((_, pixel) => pixel % 17 === 0),
    0.98,
  )
  const [pattern, shading, print] = [0.5, 0.7, 0.9].map((share) => quantile(contrasts, share))
  const bandsOf = (count: number): Triple[] =>
    Array.from({ length: count }, (_, band) =>
      toLab(typicalColour(raster, pixels.slice((pixels.length * band) / count, (pixels.length * (band + 1)) / count))),
    )
  const look = {
    colour: toLab(meanColour(raster, pixels)),
    white: toLab([brightest, brightest, brightest])[0],
    halves: bandsOf(2),
    bands: bandsOf(6),
    pattern,
    shading,
    print,
    side,
  }
  looks.set(product, look)
  return look
}

interface WornGarment {
  /** How far SigLIP gives its colour the same name as the picture's, from 0 to 1. */
  sameName: number
  showsFront: boolean
}

/** How the worn item differs from its picture, if it does. */
export function mismatch(wornItem: Product, picture: Product, garment?: WornGarment): string | undefined {
  const [worn, product] = [lookOf(wornItem), lookOf(picture)]
  // The item may look darker in a dim photo, and lighter when its own picture is dim.
  const relit = (product.colour[0] * clamp(worn.white * 1.2, 70, 100)) / Math.max(product.white, 70)
  const [darkest, lightest] = [
    Math.min(product.colour[0], relit) -
      (garment && garment.sameName > SAME_NAME.surely ? DARKER.inShade : DARKER.usual),
    Math.max(product.colour[0], relit) + 19,
  ]
  const vividness = Math.hypot(product.colour[1], product.colour[2])
  if (worn.colour[0] < darkest) return 'is much darker than the item'
  if (worn.colour[0] > lightest) return 'is much lighter than the item'
  if (
    labDistance(worn.colour, product.colour, 0) > 9 + vividness * 0.3 ||
    (garment && garment.sameName < SAME_NAME.hardly)
  )
    return 'is another colour than the item'
  if (worn.side < 15) return undefined
  if (garment && worn.side >= 30) {
    // A hem that is tucked in shows only some of the item's bands.
    const isOwn = (half: Triple): boolean => product.bands.some((band) => labDistance(half, band) < MOST_HALVES)
    if (
      labDistance(worn.halves[0], worn.halves[1]) > labDistance(product.halves[0], product.halves[1]) + MOST_HALVES &&
      !worn.halves.every(isOwn)
    )
      return 'changes colour half way down, and the item does not'
    if (product.pattern > 6 && worn.pattern < product.pattern * 0.3) return "is plain, without the item's pattern"
    if (worn.shading < LEAST_SHADING) return 'is a flat fill, with no folds or shading'
    if (garment.showsFront && product.print > 15 && worn.print < product.print * 0.25) return "lacks the item's print"
  }
  return worn.pattern > product.pattern * 1.4 + 3 ? 'has a pattern that the item does not have' : undefined
}
