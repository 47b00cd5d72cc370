/** What kind of garment a picture shows, with what neckline, sleeves and colour, and how whole it looks, as SigLIP matches it to phrases. */
import type { Image } from '../../engine/core/image/image'
import type { Mask } from '../ports'
import allPhrases from './garment-phrases.json' with { type: 'json' }
import { loadNetworks } from './networks'
import { boxFrame, cutOut } from './raster'
import { boundsOf } from './regions'
import { embedView, SIGLIP_SIDE } from './siglip'
import { ownWeights } from './weights'

const { damaged, sound, ...phrases } = allPhrases

export type Trait = keyof typeof phrases
/** For each trait, the chance of each of its phrases. */
export interface Traits extends Record<Trait, number[]> {
  /** The log odds of the phrases for damaged cloth against those for a sound picture. */
  damage: number
}

/** SigLIP's own factor from a cosine to a logit. */
const LOGIT_SCALE = 117
/** The room round the garment, as a share of its longer side. It shows the neck and the arms. */
const MARGIN = 0.08

/** `garment` is on a small copy of `image`. */
export async function readTraits(image: Image, garment: Mask): Promise<Traits> {
  const tight = boundsOf(garment)
  const { left, top, right, bottom } = boundsOf(
    garment,
    Math.max(tight.right - tight.left, tight.bottom - tight.top, 0) * MARGIN,
  )
  const scale = image.width / garment.width
  const frame = boxFrame({ left: left * scale, top: top * scale, right: right * scale, bottom: bottom * scale })
  const seen = await embedView((await loadNetworks()).siglip, cutOut(image, frame, SIGLIP_SIDE))
  const embeddings = await ownWeights('garment-phrases')
  const logitsOf = (choices: string[]): number[] =>
    choices.map((phrase) => LOGIT_SCALE * embeddings(phrase).reduce((sum, value, at) => sum + value * seen[at], 0))
  const chances = Object.entries(phrases).map(([trait, choices]) => {
    const odds = logitsOf(choices).map(Math.exp)
    return [trait, odds.map((value) => value / total(odds))]
  })
  const damage = total(logitsOf(damaged)) / damaged.length - total(logitsOf(sound)) / sound.length
  return { ...Object.fromEntries(chances), damage }
}

const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0)

export const chanceOf = (traits: Traits, trait: Trait, phrase: string): number =>
  traits[trait][phrases[trait].indexOf(phrase)]

export const likeliest = (traits: Traits, trait: Trait): string =>
  phrases[trait][traits[trait].indexOf(Math.max(...traits[trait]))]

/** How far two pictures agree on a trait, from 0 to 1: the Bhattacharyya coefficient. Doubt in either raises it. */
export const agreement = (first: Traits, second: Traits, trait: Trait): number =>
  total(first[trait].map((chance, at) => Math.sqrt(chance * second[trait][at])))
