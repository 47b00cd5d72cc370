import { smoothStep } from '../geometry/smooth-step'

export const mix = (from: number, to: number, share: number): number => from + (to - from) * share

/** Eases from 0 at `from` to 1 at `to`; either may be the larger. */
export function ease(from: number, to: number, value: number): number {
  return smoothStep((value - from) / (to - from))
}

/**
 * Returns a smooth curve through one column of rows of `[at, ...values]`, which are in rising order. It is level beyond
 * its ends.
 */
export function curveThrough(rows: number[][], column = 1): (at: number) => number {
  const last = rows.length - 1
  const slopes = rows.map((_, row) => {
    if (row === 0 || row === last) return 0
    return (rows[row + 1][column] - rows[row - 1][column]) / (rows[row + 1][0] - rows[row - 1][0])
  })
  return (at) => {
    if (at <= rows[0][0]) return rows[0][column]
    if (at >= rows[last][0]) return rows[last][column]
    const next = rows.findIndex((row) => row[0] > at)
    const [from, to] = [rows[next - 1], rows[next]]
    const span = to[0] - from[0]
    const t = (at - from[0]) / span
    const bend = span * t * (1 - t) * ((1 - t) * slopes[next - 1] - t * slopes[next])
    return mix(from[column], to[column], smoothStep(t)) + bend
  }
}
