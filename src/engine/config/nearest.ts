import { distance } from 'fastest-levenshtein'

/** Longer than any real key; comparing more would only cost time. */
const COMPARED_CHARACTERS = 64

/** The known name that a mistyped one is most like. One that holds the other counts as close: `offset`, `offset_mm`. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  const typed = name.slice(0, COMPARED_CHARACTERS).toLowerCase()
  let nearest: string | undefined
  let least = Infinity
  for (const candidate of known) {
    const other = candidate.slice(0, COMPARED_CHARACTERS).toLowerCase()
    const overlaps = Math.min(typed.length, other.length) > 2 && (other.includes(typed) || typed.includes(other))
    const score = distance(typed, other) / Math.max(typed.length, other.length, 1) / (overlaps ? 2 : 1)
    if (score < least) [nearest, least] = [candidate, score]
  }
  return nearest
}

export function didYouMean(name: string, known: readonly string[]): string | undefined {
  const nearest = nearestName(name, known)
  return nearest === undefined ? undefined : `Did you mean "${nearest}"?`
}
