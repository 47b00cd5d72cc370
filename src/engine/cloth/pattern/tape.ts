/** A tape measure: it lies on the convex hull of a slice of the body, bridging hollows as cloth does. */

import Delaunator from 'delaunator'
import { vec3 } from 'gl-matrix'
import type { Mesh, Vec3 } from '../../../shared/model'
import type { Vec2 } from '../../../shared/pattern'
import { pointAt } from '../../core/geometry/mesh'

export interface Ring {
  girth: number
  min: Vec2
  max: Vec2
}

/** Where the mesh's edges cross the plane through `origin`, as distances from it along two axes of that plane. */
export function slice({ positions, indices }: Mesh, origin: Vec3, first: Vec3, second: Vec3): Vec2[] {
  const [x, y, z] = vec3.cross([0, 0, 0], first, second)
  const level = x * origin[0] + y * origin[1] + z * origin[2]
  const heights = new Float64Array(positions.length / 3)
  for (let i = 0; i < heights.length; i++)
    heights[i] = x * positions[i * 3] + y * positions[i * 3 + 1] + z * positions[i * 3 + 2] - level
  const points: Vec2[] = []
  for (let corner = 0; corner < indices.length; corner++) {
    const from = indices[corner]
    const to = indices[corner % 3 === 2 ? corner - 2 : corner + 1]
    if (!(heights[from] < 0 && heights[to] >= 0)) continue
    const share = heights[from] / (heights[from] - heights[to])
    const point = vec3.lerp([0, 0, 0], pointAt(positions, from), pointAt(positions, to), share)
    vec3.subtract(point, point, origin)
    points.push([vec3.dot(point, first), vec3.dot(point, second)])
  }
  return points
}

/** Measures the convex hull of a slice. An empty slice gives a ring of no size. */
export function ringRound(points: Vec2[]): Ring {
  const hull = points.length < 3 ? [[0, 0]] : Array.from(Delaunator.from(points).hull, (index) => points[index])
  const girth = hull.reduce((sum, [x, y], i) => {
    const [nextX, nextY] = hull[(i + 1) % hull.length]
    return sum + Math.hypot(nextX - x, nextY - y)
  }, 0)
  const [xs, ys] = [hull.map(([x]) => x), hull.map(([, y]) => y)]
  return { girth, min: [Math.min(...xs), Math.min(...ys)], max: [Math.max(...xs), Math.max(...ys)] }
}

export function middleOf({ min, max }: Ring): Vec2 {
  return [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2]
}

/** `count` + 1 values from one end to the other. */
export function spread(from: number, to: number, count = 12): number[] {
  return Array.from({ length: count + 1 }, (_, step) => from + ((to - from) * step) / count)
}
