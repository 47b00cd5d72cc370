/** Curved edges as polylines. */
import type { Vec2 } from '../../../shared/pattern'

const SEGMENTS = 16
const SHARES = Array.from({ length: SEGMENTS - 1 }, (_, step) => (step + 1) / SEGMENTS)

/** A line through two points, or a Bezier curve with the points between as its controls. */
export function bezier(...controls: Vec2[]): Vec2[] {
  if (controls.length === 2) return controls
  const at = (points: Vec2[], share: number): Vec2 => {
    if (points.length === 1) return points[0]
    const between = points.slice(1).map(([x, y], i): Vec2 => {
      const [fromX, fromY] = points[i]
      return [fromX + (x - fromX) * share, fromY + (y - fromY) * share]
    })
    return at(between, share)
  }
  return [controls[0], ...SHARES.map((share) => at(controls, share)), controls[controls.length - 1]]
}

/** A point given in chord lengths: along the chord from its start, and to the left of it. */
export function besideChord([x, y]: Vec2, [endX, endY]: Vec2, [along, left]: Vec2): Vec2 {
  return [x + along * (endX - x) - left * (endY - y), y + along * (endY - y) + left * (endX - x)]
}

/** A circular arc that bulges to one side of its chord. A radius too small for the chord gives a half circle. */
export function arc(start: Vec2, end: Vec2, radius: number, isLarge: boolean, bulgesRight: boolean): Vec2[] {
  const chord = Math.hypot(end[0] - start[0], end[1] - start[1])
  if (chord === 0) return [start, end]
  const shortHalfAngle = Math.asin(Math.min(1, chord / 2 / radius))
  const half = isLarge ? Math.PI - shortHalfAngle : shortHalfAngle
  const chords = 0.5 / Math.sin(half)
  const between = SHARES.map((share) => {
    const angle = half * (2 * share - 1)
    const bulge = chords * (Math.cos(angle) - Math.cos(half))
    return besideChord(start, end, [0.5 + chords * Math.sin(angle), bulgesRight ? -bulge : bulge])
  })
  return [start, ...between, end]
}

/** Samples a curve, given as a function from 0 to 1, as a polyline. */
export function traced(at: (share: number) => Vec2): Vec2[] {
  return [0, ...SHARES, 1].map(at)
}
