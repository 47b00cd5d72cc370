/** A look's score out of 100, by rules of thumb over the items' records. It never sees the picture. */
import type { Category } from '../../shared/wardrobe/categories'
import { COLORS, colorName, type Shade, shadeOfHex } from '../../shared/wardrobe/colors'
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
/** What a part that judges a pairing earns when there is nothing to pair. */
const UNPAIRED = 0.2
/** A colour with this much chroma is a full accent. Greys, beige and navy have well under it. */
const VIVID = 0.14
/** Two colours this far apart in lightness are in full contrast. */
const FULL_CONTRAST = 0.4
const VOLUMES: Record<string, number> = { slim: 0, regular: 0.5, loose: 1 }
/** The mean distances from the skin, in millimetres, at which cloth counts as slim and as loose. */
const EASE_MM = { slim: 8, loose: 48 }

/** One of an item's colours, with its share of the item. */
interface Tone extends Shade {
  name: string
  share: number
}

/** The garments that are seen above and below the waist. A dress is both. */
interface Halves {
  upper: WardrobeItem
  lower: WardrobeItem
}

export const isCore = ({ category }: WardrobeItem): boolean =>
  ['top', 'bottom', 'dress', 'outerwear'].includes(category)
const unit = (value: number): number => Math.min(1, Math.max(0, value))
const vividness = ({ chroma }: Shade): number => unit((chroma - 0.03) / (VIVID - 0.03))
const hueGap = (a: Shade, b: Shade): number => 180 - Math.abs(180 - Math.abs(a.hue - b.hue))
const pairsOf = <Value>(values: Value[]): [Value, Value][] =>
  values.flatMap((a, index) => values.slice(index + 1).map((b): [Value, Value] => [a, b]))

/** The item's named colours, the most used first, each in its measured shade unless the user named another. */
function tonesOf({ colors, swatches = [] }: WardrobeItem): Tone[] {
  const known = colors.filter((name) => Object.hasOwn(COLORS, name))
  return known.map((name) => {
    const measured = swatches.find(({ hex }) => colorName(shadeOfHex(hex)) === name)
    return { name, ...shadeOfHex(measured?.hex ?? COLORS[name]), share: measured?.share ?? 1 / known.length }
  })
}

function worn(items: WardrobeItem[], ...categories: Category[]): WardrobeItem | undefined {
  return categories.map((category) => items.findLast((item) => item.category === category)).find(Boolean)
}

export function complexionOf(references: ImageReference[]): string[] {
  const primary = references.filter((reference) => reference.role !== 'supplemental')
  return [primary.find((one) => one.skin_color)?.skin_color, primary.find((one) => one.hair_color)?.hair_color].filter(
    (color) => typeof color === 'string',
  )
}

/** `faults` are a drawn look's notes. With any, it earns nothing for compatibility, and half for its silhouette. */
export function scoreOutfit(items: WardrobeItem[], taste: Taste, faults: string[] = []): Score {
  const [upper, lower] = [worn(items, 'outerwear', 'top', 'dress'), worn(items, 'dress', 'bottom')]
  const halves = upper && lower && { upper, lower }
  const unpaired: Mark = [UNPAIRED, `There is no ${upper ? 'bottom' : 'top'} to pair it with.`]
  const [line, lineReason] = halves ? silhouetteMark(halves) : unpaired
  const isSpoiled = faults.length > 0
  const marks: Record<keyof ScoreBreakdown, Mark> = {
    color: halves ? colorMark(halves) : unpaired,
    skin_hair_harmony: harmonyMark(upper ?? items[0], taste.complexion),
    silhouette: isSpoiled ? [line / 2, `${lineReason} Clipping breaks the line.`] : [line, lineReason],
    item_compatibility: isSpoiled ? [0, faults.join(' ')] : halves ? compatibilityMark(items, halves) : unpaired,
    shoes_accessories: accessoryMark(items),
    season_occasion: settingMark(items, taste),
    preferences: preferenceMark(items, taste.preferences),
  }
  const parts = Object.entries(SCORE_WEIGHTS).map(([part, max]) => {
    const [share, reason] = marks[part as keyof ScoreBreakdown]
    return [part, { points: Math.round(max * unit(share)), max, reason }] as const
  })
  return {
    score: parts.reduce((sum, [, { points }]) => sum + points, 0),
    score_breakdown: Object.fromEntries(parts) as ScoreBreakdown,
  }
}

/** Rewards contrast of depth, one accent on a neutral, and hues that are neighbours or opposites. */
function colorMark({ upper, lower }: Halves): Mark {
  const [above, below] = [tonesOf(upper), tonesOf(lower)]
  const [a, b] = [above[0], upper === lower ? (below[1] ?? below[0]) : below[0]]
  if (!a || !b) return [UNKNOWN, 'The colours are not known.']
  const contrast = unit(Math.abs(a.light - b.light) / FULL_CONTRAST)
  const both = Math.min(vividness(a), vividness(b))
  const accent = Math.abs(vividness(a) - vividness(b))
  // Hues a quarter of the wheel apart compete most.
  const discord = both * unit(1.4 - Math.abs(hueGap(a, b) - 95) / 40)
  const echo =
    upper === lower
      ? undefined
      : (above.slice(1).find(({ name }) => name === b.name) ?? below.slice(1).find(({ name }) => name === a.name))
  const share = 0.62 + 0.22 * contrast + 0.16 * accent + 0.12 * (both - discord) - 0.25 * discord + (echo ? 0.06 : 0)
  if (discord > 0.3) return [share, `The ${a.name} and the ${b.name} compete.`]
  if (a.name === b.name) return [share, `All in ${a.name}.`]
  if (accent > 0.4) return [share, `One accent, ${vividness(a) > vividness(b) ? a.name : b.name}, on a quieter colour.`]
  if (both > 0.4) return [share, `The ${a.name} and the ${b.name} go together.`]
  return [
    share,
    `The ${a.name} and the ${b.name} ${contrast > 0.5 ? 'are in clear contrast' : 'are quiet, and of one depth'}.`,
  ]
}

/** Judges contrast alone, so that no skin or hair colour scores better than another. */
function harmonyMark(item: WardrobeItem | undefined, complexion: string[]): Mark {
  const [main] = item ? tonesOf(item) : []
  if (!main || complexion.length === 0) return [UNKNOWN, 'There is no colour to compare with skin and hair.']
  const contrasts = complexion
    .map(shadeOfHex)
    .map(
      (own) =>
        Math.abs(own.light - main.light) +
        Math.abs(own.chroma - main.chroma) * 1.5 +
        (hueGap(own, main) / 60) * Math.min(own.chroma, main.chroma),
    )
  const contrast = (2 * contrasts[0] + (contrasts[1] ?? contrasts[0])) / 3
  return [
    0.55 + 0.9 * contrast,
    `The ${main.name} ${contrast > 0.2 ? 'stands clear of' : 'is close to'} the skin and hair.`,
  ]
}

/** From 0 for slim to 1 for loose: the fit that the user gave, or else the measured ease. */
function volumeOf({ fit, cut }: WardrobeItem): number | undefined {
  return VOLUMES[fit ?? ''] ?? (cut && unit((cut.ease_mm - EASE_MM.slim) / (EASE_MM.loose - EASE_MM.slim)))
}

/** Rewards a fuller piece with a closer one, and a hem that divides the outfit in thirds rather than halves. */
function silhouetteMark({ upper, lower }: Halves): Mark {
  if (upper === lower) return [0.85, 'A dress gives one unbroken line.']
  const [above, below] = [volumeOf(upper), volumeOf(lower)]
  if (above === undefined || below === undefined) return [UNKNOWN, 'Give each item a fit to judge the proportions.']
  const split =
    upper.cut && lower.cut && (upper.cut.top - upper.cut.hem) / Math.max(0.01, upper.cut.top - lower.cut.hem)
  const thirds = split === undefined ? 0.5 : unit(1 - 6 * Math.abs(Math.abs(split - 0.5) - 1 / 6))
  const balance = unit(2 * Math.abs(above - below))
  const share = 0.65 + 0.2 * balance - 0.15 * above * below + 0.15 * thirds
  const volume =
    above * below > 0.6
      ? 'Loose over loose hides the shape.'
      : balance > 0.5
        ? 'A fuller piece balances a closer one.'
        : 'The two pieces are about equally full.'
  return [
    share,
    split === undefined
      ? volume
      : `${volume} The hem divides the outfit ${thirds > 0.5 ? 'in thirds' : 'far from a third'}.`,
  ]
}

function compatibilityMark(items: WardrobeItem[], { upper, lower }: Halves): Mark {
  const apart = (field: 'season' | 'occasion'): [WardrobeItem, WardrobeItem] | undefined =>
    pairsOf(items.filter((item) => item[field].length > 0)).find(
      ([a, b]) => !a[field].some((tag) => b[field].includes(tag)),
    )
  for (const field of ['occasion', 'season'] as const) {
    const pair = apart(field)
    if (pair) return [0.55, `${pair[0].name} and ${pair[1].name} share no ${field}.`]
  }
  // Cloth whose main colour covers half of it or less is fully patterned.
  const busyness = (item: WardrobeItem): number => unit((0.9 - (tonesOf(item)[0]?.share ?? 1)) / 0.4)
  const meeting = upper === lower ? 0 : busyness(upper) * busyness(lower)
  return [1 - 0.35 * meeting, meeting > 0.3 ? 'Two busy patterns meet.' : 'Nothing in the items conflicts.']
}

function accessoryMark(items: WardrobeItem[]): Mark {
  const extras = items.filter((item) => !isCore(item))
  if (extras.length === 0) return [UNKNOWN, 'None were chosen, so what is worn stays.']
  const palette = items.filter(isCore).flatMap((item) => item.colors)
  const accents = extras.flatMap(tonesOf).filter((tone) => vividness(tone) > 0.4)
  const strays = [...new Set(accents.map(({ name }) => name))].filter((name) => !palette.includes(name))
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
