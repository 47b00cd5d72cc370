import type { Mask } from '../ports'
import { WIDTH } from './dino-graph'
import { type Parse, patchesIn } from './parse'
import { ownWeights } from './weights'

/** A word crosses at least this many patches. */
const WORD_PATCHES = 3

/** The log odds that the masked part of the picture carries a word, from a linear function of its patches. */
export async function letteringOdds(parse: Parse, mask: Mask): Promise<number> {
  const weights = (await ownWeights('clothes-parser'))('parser.lettering')
  const odds = patchesIn(parse, mask, 0.3).map((patch) =>
    parse.patches.features
      .subarray(patch * WIDTH, (patch + 1) * WIDTH)
      .reduce((sum, value, at) => sum + value * weights[at], weights[WIDTH]),
  )
  return odds.sort((a, b) => b - a)[WORD_PATCHES - 1] ?? Number.NEGATIVE_INFINITY
}
