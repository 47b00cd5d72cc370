import type { WardrobeItem } from '../../shared/wardrobe/records'

/** How much of the body an item must cover, as far as its name says. What is clothed now is replaced in any case. */
export interface Cut {
  /** 1 is the elbow, and 2 the wrist. */
  sleeves: number
  /** 1 is the knee, and 2 the ankle. */
  legs: number
  /** Hangs round both legs. */
  isSkirt: boolean
  isBoot: boolean
}

const SLEEVES: [RegExp, number][] = [
  [/\b(sleeveless|strapless|tank|vest|camisole|gilet)/, 0],
  [/\blong ?sleeve/, 2],
  [/\b(short ?sleeve|t ?shirt|tees?\b|polo)/, 0.6],
  [/\b(shirt|blouse|sweat|jumper|pullover|hoodie|cardigan|turtleneck|jacket|coat|blazer)/, 2],
]
const LEGS: [RegExp, number][] = [
  [/\b(shorts|mini)/, 0.6],
  [/\b(maxi|gown|jumpsuit|long (skirt|dress))/, 2],
  [/\bmidi/, 1.5],
  [/\b(trouser|pants|jeans|leggings|chino|slacks)/, 2],
  [/\b(skirt|dress|kilt)/, 1.1],
]

export function cutOf({ category, name, subcategory }: WardrobeItem): Cut {
  const words = `${subcategory ?? ''} ${name}`.toLowerCase().replace(/[^a-z]+/g, ' ')
  const first = (table: [RegExp, number][]): number | undefined => table.find(([pattern]) => pattern.test(words))?.[1]
  return {
    sleeves: first(SLEEVES) ?? (category === 'outerwear' ? 2 : 0),
    legs: first(LEGS) ?? (category === 'dress' ? 1.1 : 0.6),
    isSkirt: category === 'dress' ? !/\bjumpsuit/.test(words) : /\b(skirt|kilt)/.test(words),
    isBoot: /\bboot/.test(words),
  }
}
