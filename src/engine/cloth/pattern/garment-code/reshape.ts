import { vec3 } from 'gl-matrix'
import type { Vec3 } from '../../../../shared/model'
import { type Panel, placePoint, type Vec2 } from '../../../../shared/pattern'
import { spread } from '../tape'

/** A straight edge is cut into pieces of at most this many metres, so that it can bend. */
const LONGEST_PIECE = 0.05

/** Moves a flat panel's outline within its plane. `shiftAt` takes a point and gives its shift, both in engine space. */
export function reshape({ edges, placement }: Panel, shiftAt: (point: Vec3) => Vec3): void {
  for (const edge of edges) {
    edge.points = subdivided(edge.points).map(([x, y]) => {
      const shift = shiftAt(placePoint(placement, [x, y]))
      return [x + vec3.dot(shift, placement.across), y + vec3.dot(shift, placement.up)]
    })
  }
}

function subdivided(points: Vec2[]): Vec2[] {
  if (points.length > 2) return points
  const [[x, y], [endX, endY]] = points
  const pieces = Math.min(40, Math.max(1, Math.ceil(Math.hypot(endX - x, endY - y) / LONGEST_PIECE)))
  return spread(0, 1, pieces).map((share) => [x + (endX - x) * share, y + (endY - y) * share])
}
