export const mix = (from: number, to: number, share: number): number => from + (to - from) * share

/** Eases from 0 at `from` to 1 at `to`; either may be the larger. */
export function ease(from: number, to: number, value: number): number {
  const share = Math.min(1, Math.max(0, (value - from) / (to - from)))
  return share * share * (3 - 2 * share)
}
