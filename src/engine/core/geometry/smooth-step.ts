/** Rises smoothly from 0, at or below 0, to 1, at or above 1. */
export function smoothStep(value: number): number {
  const t = Math.min(1, Math.max(0, value))
  return t * t * (3 - 2 * t)
}
