import { distance } from 'fastest-levenshtein'

/** Only this many characters are compared, which is more than any real key has. */
const COMPARED_CHARACTERS = 64
/** A name with more than this share of its letters changed is not taken for a typo. */
const TYPO_SHARE = 0.5

/**
 * Scores how much two names differ, from 0 to 1. A prefix (`offset` of `offset_mm`) and reordered letters count as
 * close.
 */
function difference(...names: [string, string]): number {
  const [a, b] = names.map((name) => name.slice(0, COMPARED_CHARACTERS).toLowerCase())
  const overlaps = Math.min(a.length, b.length) > 2 && (a.includes(b) || b.includes(a))
  const isShuffled = sortedLetters(a) === sortedLetters(b)
  return distance(a, b) / Math.max(a.length, b.length, 1) / (overlaps || isShuffled ? 2 : 1)
}

const sortedLetters = (name: string): string => [...name].sort().join('')

function nearestName(name: string, known: readonly string[]): string | undefined {
  const differences = known.map((candidate) => difference(name, candidate))
  return known[differences.indexOf(differences.reduce((least, next) => Math.min(least, next), 1))]
}

/** Names the known name that a mistyped one is most like. */
export function didYouMean(name: string, known: readonly string[]): string | undefined {
  const nearest = nearestName(name, known)
  if (nearest === undefined) return undefined
  return difference(name, nearest) > TYPO_SHARE
    ? `The nearest known one is "${nearest}".`
    : `Did you mean "${nearest}"?`
}
