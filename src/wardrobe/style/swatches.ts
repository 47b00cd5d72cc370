/** The colours of a garment in a picture, with the light and shade on one cloth taken for one colour. */
import type { Image } from '../../engine/core/image/image'
import type { Category } from '../../shared/wardrobe/categories'
import { colorName, shadeOf, shadeOfHex } from '../../shared/wardrobe/colors'
import type { Swatch } from '../../shared/wardrobe/records'
import type { Triple } from '../perception/colour'
import { findProduct } from '../perception/product'
import { pixelsOf } from '../perception/regions'

const SAMPLES = 600
const MOST_SWATCHES = 3
const LEAST_SHARE = 0.15
/** Two samples are one cloth within this distance of tint, and this ratio of lightness. */
const TINT_REACH = 0.075
const LIGHT_REACH = Math.log(1.4)
/** Added to a lightness before it divides, since the tint of a nearly black pixel is mostly noise. */
const DARK = 0.15
/** White cloth comes out light grey under our studio lights, and in a photo on a darker ground. This undoes it. */
const WHITE_GAIN = 1.1

interface Subject {
  category?: Category
  /** The picture is one that this program drew. */
  isRender?: boolean
}

interface Sample {
  levels: Triple
  /** Chroma over lightness, on the two opponent axes. Shading hardly changes it. */
  tint: [number, number]
  logLight: number
}

/** The most used first. The ground that the garment is shown on is left out. */
export function swatchesOf(picture: Image, subject: Subject = {}): Swatch[] {
  let left = clothSamples(picture, subject)
  const count = left.length
  const swatches: Swatch[] = []
  while (left.length > 0 && swatches.length < MOST_SWATCHES) {
    const group = commonest(left)
    if (swatches.length > 0 && group.length < LEAST_SHARE * count) break
    swatches.push({ hex: litColour(group), share: Number((group.length / count).toFixed(2)) })
    left = left.filter((sample) => !group.includes(sample))
  }
  return swatches
}

export const colorNames = (swatches: Swatch[]): string[] => [
  ...new Set(swatches.map(({ hex }) => colorName(shadeOfHex(hex)))),
]

function clothSamples(picture: Image, { category, isRender }: Subject): Sample[] {
  const { mask } = findProduct(picture)
  // The picture's own pixels are read, since a smaller copy blends the colours of a check or a print.
  function sampleAt(pixel: number): Sample {
    const x = Math.floor((((pixel % mask.width) + 0.5) * picture.width) / mask.width)
    const y = Math.floor(((Math.floor(pixel / mask.width) + 0.5) * picture.height) / mask.height)
    const at = (y * picture.width + x) * 4
    return sampleOf([...picture.data.subarray(at, at + 3)] as Triple)
  }
  const samples = spread(pixelsOf(mask), SAMPLES).map(sampleAt)
  if (isRender) return samples.map(brightened)
  const isCutOut = picture.data[3] < 255
  const outside = isCutOut ? [] : [...mask.data.keys()].filter((pixel) => !mask.data[pixel])
  const [ground] = commonest(spread(outside, SAMPLES / 4).map(sampleAt))
  if (!ground) return samples
  if (category === 'eyewear' || category === 'jewelry') {
    // The ground shows through most of such an item's outline.
    const own = samples.filter((sample) => !isAlike(ground, sample))
    return own.length > 0 ? own : samples
  }
  const isPale = ({ logLight, tint }: Sample): boolean =>
    Math.hypot(...tint) < TINT_REACH / 3 && logLight > ground.logLight + LIGHT_REACH / 2
  return samples.map((sample) => (isPale(sample) ? brightened(sample) : sample))
}

const brightened = ({ levels }: Sample): Sample =>
  sampleOf(levels.map((level) => Math.min(255, level * WHITE_GAIN)) as Triple)

function spread<Value>(values: Value[], most: number): Value[] {
  const count = Math.min(most, values.length)
  return Array.from({ length: count }, (_, index) => values[Math.floor(((index + 0.5) * values.length) / count)])
}

/** The largest group of samples that are like one of them, with that one first. */
function commonest(samples: Sample[]): Sample[] {
  return samples
    .map((centre) => [centre, ...samples.filter((other) => other !== centre && isAlike(centre, other))])
    .reduce((a, b) => (b.length > a.length ? b : a), [])
}

function sampleOf(levels: Triple): Sample {
  const { light, chroma, hue } = shadeOf(...levels)
  const [strength, angle] = [chroma / (light + DARK), (hue * Math.PI) / 180]
  return { levels, tint: [strength * Math.cos(angle), strength * Math.sin(angle)], logLight: Math.log(light + DARK) }
}

function isAlike(a: Sample, b: Sample): boolean {
  const apart = (a.tint[0] - b.tint[0]) ** 2 + (a.tint[1] - b.tint[1]) ** 2
  return apart / TINT_REACH ** 2 + ((a.logLight - b.logLight) / LIGHT_REACH) ** 2 < 1
}

/** A cloth's own colour shows where it is well lit, short of its highlights. */
function litColour(group: Sample[]): string {
  const ranked = group.toSorted((a, b) => a.logLight - b.logLight)
  const lit = ranked.slice(Math.floor(ranked.length * 0.55), Math.ceil(ranked.length * 0.9))
  const mean = (channel: number): number => lit.reduce((sum, { levels }) => sum + levels[channel], 0) / lit.length
  return `#${Buffer.from([0, 1, 2].map((channel) => Math.round(mean(channel)))).toString('hex')}`
}
