/** A look's score out of 100, by rules of thumb over the items' records. It never sees the picture. */
import { COLORS, NEUTRALS, type Shade, shadeOfHex } from '../../shared/wardrobe/colors'
import {
  type ImageReference,
  SCORE_WEIGHTS,
  type ScoreBreakdown,
  type StylePreferences,
  type WardrobeItem,
} from '../../shared/wardrobe/records'
import type { Setting } from '../../shared/wardrobe/requests'

export interface Taste extends Setting {
  preferences: StylePreferences
  /** As `#rrggbb`. */
  complexion: string[]
}

export interface Score {
  score: number
  score_breakdown: ScoreBreakdown
}

/** A share of the points, and why. */
type Mark = [share: number, reason: string]

/** What a part earns when the records say nothing of it. */
const UNKNOWN = 0.7

export const isCore = ({ category }: WardrobeItem): boolean =>
  ['top', 'bottom', 'dress', 'outerwear'].includes(category)
const colorsOf = (items: WardrobeItem[]): string[] =>
  [...new Set(items.flatMap((item) => item.colors.slice(0, 2)))].filter((name) => Object.hasOwn(COLORS, name))
const shade = (name: string): Shade => shadeOfHex(COLORS[name])
const accentsOf = (colors: string[]): string[] => colors.filter((name) => !NEUTRALS.includes(name))
const hueGap = (a: Shade, b: Shade): number => 180 - Math.abs(180 - Math.abs(a.hue - b.hue))
const pairsOf = <Value>(values: Value[]): [Value, Value][] =>
  values.flatMap((a, index) => values.slice(index + 1).map((b): [Value, Value] => [a, b]))

export function complexionOf(references: ImageReference[]): string[] {
  const primary = references.filter((reference) => reference.role !== 'supplemental')
  return [primary.find((one) => one.skin_color)?.skin_color, primary.find((one) => one.hair_color)?.hair_color].filter(
    (color) => typeof color === 'string',
  )
}

export function scoreOutfit(items: WardrobeItem[], taste: Taste, clashCount = 0): Score {
  const marks: Record<keyof ScoreBreakdown, Mark> = {
    color: colorMark(colorsOf(items)),
    skin_hair_harmony: harmonyMark(items, taste.complexion),
    silhouette: silhouetteMark(items),
    item_compatibility: compatibilityMark(items, clashCount),
    shoes_accessories: accessoryMark(items),
    season_occasion: settingMark(items, taste),
    preferences: preferenceMark(items, taste.preferences),
  }
  const parts = Object.entries(SCORE_WEIGHTS).map(([part, max]) => {
    const [share, reason] = marks[part as keyof ScoreBreakdown]
    return [part, { points: Math.round(max * Math.min(1, Math.max(0, share))), max, reason }] as const
  })
  return {
    score: parts.reduce((sum, [, { points }]) => sum + points, 0),
    score_breakdown: Object.fromEntries(parts) as ScoreBreakdown,
  }
}

function colorMark(colors: string[]): Mark {
  if (colors.length === 0) return [UNKNOWN, 'The colours are not known.']
  const accents = accentsOf(colors)
  const clashes = pairsOf(accents).filter(
    ([a, b]) => hueGap(shade(a), shade(b)) > 50 && hueGap(shade(a), shade(b)) < 145,
  )
  if (clashes.length > 0) return [0.7 - 0.15 * clashes.length, `The ${clashes[0][0]} and the ${clashes[0][1]} compete.`]
  if (accents.length > 2) return [0.7, 'Many strong colours at once.']
  if (accents.length === 2) return [0.9, `The ${accents[0]} and the ${accents[1]} go together.`]
  if (accents.length === 1)
    return colors.length > 1 ? [1, `One accent, ${accents[0]}, on neutrals.`] : [0.85, `All in ${accents[0]}.`]
  const lights = colors.map((name) => shade(name).light)
  return Math.max(...lights) - Math.min(...lights) > 0.3
    ? [0.92, 'Neutrals with clear contrast.']
    : [0.8, 'Quiet neutrals of one depth.']
}

/** Judges contrast alone, so that no skin or hair colour scores better than another. */
function harmonyMark(items: WardrobeItem[], complexion: string[]): Mark {
  const upper = items.filter((item) => isCore(item) && item.category !== 'bottom')
  const [main] = colorsOf(upper.length > 0 ? upper : items)
  if (!main || complexion.length === 0) return [UNKNOWN, 'There is no colour to compare with skin and hair.']
  const worn = shade(main)
  const contrasts = complexion
    .map(shadeOfHex)
    .map(
      (own) =>
        Math.abs(own.light - worn.light) +
        Math.abs(own.chroma - worn.chroma) / 2 +
        (hueGap(own, worn) / 180) * Math.min(own.chroma, worn.chroma),
    )
  const contrast = (2 * contrasts[0] + (contrasts[1] ?? contrasts[0])) / 3
  return [0.55 + 1.3 * contrast, `The ${main} ${contrast > 0.2 ? 'stands clear of' : 'is close to'} the skin and hair.`]
}

function silhouetteMark(items: WardrobeItem[]): Mark {
  const fits = items.filter(isCore).flatMap((item) => item.fit ?? [])
  if (items.some((item) => item.category === 'dress')) return [0.9, 'A dress gives one unbroken line.']
  if (fits.length < 2) return [UNKNOWN, 'Give each item a fit to judge the proportions.']
  if (fits.every((fit) => fit === 'loose')) return [0.6, 'Loose over loose hides the shape.']
  return new Set(fits).size > 1 ? [1, 'A fuller piece balances a closer one.'] : [0.85, `An even, ${fits[0]} line.`]
}

function compatibilityMark(items: WardrobeItem[], clashCount: number): Mark {
  if (clashCount > 0) return [0.6 - 0.2 * clashCount, 'Garments pass through each other.']
  const apart = (field: 'season' | 'occasion'): [WardrobeItem, WardrobeItem] | undefined =>
    pairsOf(items.filter((item) => item[field].length > 0)).find(
      ([a, b]) => !a[field].some((tag) => b[field].includes(tag)),
    )
  for (const field of ['occasion', 'season'] as const) {
    const pair = apart(field)
    if (pair) return [0.55, `${pair[0].name} and ${pair[1].name} share no ${field}.`]
  }
  return items.filter((item) => item.colors.length > 2).length > 1
    ? [0.75, 'Two busy patterns meet.']
    : [1, 'Nothing in the items conflicts.']
}

function accessoryMark(items: WardrobeItem[]): Mark {
  const extras = items.filter((item) => !isCore(item))
  if (extras.length === 0) return [UNKNOWN, 'None were chosen, so what is worn stays.']
  const palette = colorsOf(items.filter(isCore))
  const strays = accentsOf(colorsOf(extras)).filter((name) => !palette.includes(name))
  return strays.length === 0
    ? [1, 'They are neutral or echo the clothes.']
    : [0.9 - 0.15 * strays.length, `They bring in ${strays.join(' and ')}.`]
}

function settingMark(items: WardrobeItem[], setting: Setting): Mark {
  const judged = (['season', 'occasion'] as const).flatMap((field) => {
    const wanted = setting[field]
    return wanted
      ? items
          .filter((item) => item[field].length > 0)
          .map((item) => ({ item, wanted, suits: item[field].includes(wanted) }))
      : []
  })
  if (judged.length === 0) return [UNKNOWN, 'No season or occasion to judge by.']
  const odd = judged.find(({ suits }) => !suits)
  return [
    judged.filter(({ suits }) => suits).length / judged.length,
    odd ? `${odd.item.name} is not for ${odd.wanted}.` : 'Every item suits it.',
  ]
}

function preferenceMark(
  items: WardrobeItem[],
  { liked_colors = [], avoided_colors = [], fit }: StylePreferences,
): Mark {
  const colors = items.flatMap((item) => item.colors)
  const avoided = colors.find((name) => avoided_colors.includes(name))
  const liked = colors.find((name) => liked_colors.includes(name))
  if (avoided) return [0, `You avoid ${avoided}.`]
  if (liked) return [1, `You like ${liked}.`]
  return fit && items.some((item) => item.fit === fit)
    ? [1, `You like a ${fit} fit.`]
    : [UNKNOWN, 'No preference applies.']
}
