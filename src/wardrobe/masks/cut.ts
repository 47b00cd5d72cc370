/** How much of the body an item covers, read from its product picture. */
import type { ItemPicture } from '../perception/item-picture'
import { clamp, quantile } from '../perception/raster'
import { areaOf, boundsOf } from '../perception/regions'
import { chanceOf } from '../perception/traits'
import type { Mask, NamedItem } from '../ports'

/** A picture leaves some doubt. A mask makes room for the most, and a result must reach the least. */
export type Reach = [least: number, most: number]

export interface Cut {
  /** 1 is the elbow, and 2 the wrist. */
  sleeves: Reach
  /** In torso lengths below the shoulders: 1 is the hips, 1.75 the knees and 2.5 the ankles. */
  hem: Reach
  /** Whether it may hang round both legs. */
  isSkirt: boolean
  isBoot: boolean
}

/** No sleeves, short ones and long ones. Long ones may be rolled up to the elbow. */
const SLEEVES: Reach[] = [
  [0, 0.3],
  [0.1, 1.3],
  [0.9, 2],
]
/** A top that cannot reach this level is cropped. Any other may hang over the hips. */
const CROPPED_HEM = 0.9
const LEAST_CHANCE = 0.15

export function cutOf({ category, name, subcategory }: NamedItem, { mask, traits }: ItemPicture): Cut {
  const words = `${subcategory ?? ''} ${name}`.toLowerCase()
  const [none, short, long] = traits?.sleeves ?? [1, 0, 0]
  // The sleeves of a jacket that is laid flat are often folded away.
  const chances = category === 'outerwear' ? [none, short, long + short] : [none, short, long]
  const sleeves = SLEEVES.filter((_, index) => chances[index] > LEAST_CHANCE).flat()
  const hasLegs = category === 'bottom' && traits && chanceOf(traits, 'lower', 'a skirt') < LEAST_CHANCE
  return {
    sleeves: [Math.min(...sleeves), Math.max(...sleeves)],
    hem: category === 'bottom' ? hemOfBottom(mask, words) : hemOfUpper(withoutTies(mask), chances),
    isSkirt: !hasLegs || /\b(skirt|kilt)/.test(words),
    isBoot: /\bboot/.test(words) || slenderness(mask, 0, 1) > 0.9,
  }
}

/** A waistband lies at about 0.8, and laid flat a garment is about 0.7 torso lengths wide at the hips. */
function hemOfBottom(mask: Mask, words: string): Reach {
  const length = slenderness(mask, 0.1, 0.3) * 0.7
  // Trousers are often shown folded.
  const most = /\b(trouser|pants|jeans|leggings|chino|slacks|maxi)/.test(words) ? 3 : 1.1 + length * 1.25
  return [Math.min(2.1, 0.7 + length * 0.7), most]
}

/** Long sleeves that hang beside the body make it look wider, and so shorter, than it is. Straps make it look longer. */
function hemOfUpper(mask: Mask, [sleeveless, , longSleeved]: number[]): Reach {
  const [atChest, atWaist] = [slenderness(mask, 0.2, 0.45), slenderness(mask, 0.45, 0.8)]
  const most = Math.max(atChest, atWaist) * (sleeveless > 0.7 ? 0.8 : longSleeved > 0.4 ? 1.15 : 0.85)
  return [clamp(Math.min(atChest, atWaist) * 0.5, 0, 2), most < CROPPED_HEM ? Math.max(most, 0.8) : Math.max(1.3, most)]
}

/** The mask down to its last broad row, below which only ties and straps hang. */
function withoutTies(mask: Mask): Mask {
  const { width, height, data } = mask
  const counts = Array.from({ length: height }, (_, y) =>
    areaOf({ ...mask, data: data.subarray(y * width, (y + 1) * width) }),
  )
  const broadest = Math.max(...counts)
  return { ...mask, data: data.slice().fill(0, (counts.findLastIndex((count) => count > broadest * 0.45) + 1) * width) }
}

/** The mask's height over its usual width between two shares of that height. */
function slenderness(mask: Mask, from: number, to: number): number {
  const { top, bottom } = boundsOf(mask)
  const widths: number[] = []
  for (let y = Math.round(top + (bottom - top) * from); y < top + (bottom - top) * to; y++) {
    const row = mask.data.subarray(y * mask.width, (y + 1) * mask.width)
    widths.push(row.findLastIndex(Boolean) + 1 - row.findIndex(Boolean))
  }
  return (bottom - top) / Math.max(1, quantile(widths, 0.5))
}
