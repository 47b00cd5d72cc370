import type { Vec3 } from '../../shared/model'

export const GOLDEN_TURN = Math.PI * (3 - Math.sqrt(5))

/** The direction at one of `count` even steps from straight up to straight down. */
export function onSphere(step: number, count: number, turn: number): Vec3 {
  const z = 1 - (2 * step + 1) / count
  const radius = Math.sqrt(1 - z * z)
  return [radius * Math.cos(turn), radius * Math.sin(turn), z]
}
