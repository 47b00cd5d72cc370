/** From 0 at or below 0 to 1 at or above 1, level at both ends. */
export function smoothStep(value: number): number {
  const t = Math.min(1, Math.max(0, value))
  return t * t * (3 - 2 * t)
}
