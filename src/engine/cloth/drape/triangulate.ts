/** Fills an outline with near-equilateral triangles. */
import Constrainautor from '@kninnug/constrainautor'
import Delaunator from 'delaunator'
import type { Vec2 } from '../../../shared/pattern'

/** Inner points keep this many spacings from the outline, so that no sliver forms along it. */
const MARGIN = 0.6

export interface Triangulation {
  /** Two numbers a point: the outline's, in order, then the inner ones. */
  points: Float64Array
  /** Counter-clockwise. */
  indices: number[]
}

/** Triangulates the inside of an outline, and throws if the outline touches itself. */
export function triangulate(outline: Vec2[], spacing: number, isCounterClockwise: boolean): Triangulation {
  const points = Float64Array.from([...outline.flat(), ...innerPoints(outline, spacing)])
  const mesh = new Delaunator(Float64Array.from([...points, ...frameRound(outline)]))
  new Constrainautor(
    mesh,
    outline.map((_, i): [number, number] => [i, (i + 1) % outline.length]),
  )
  const indices: number[] = []
  for (let corner = 0; corner < mesh.triangles.length; corner += 3) {
    const [a, c, b] = mesh.triangles.subarray(corner, corner + 3)
    if (Math.max(a, b, c) >= points.length / 2) continue
    // A triangle of outline points is inside when it meets them in the order that the outline does.
    const ascends = +(a < b) + +(b < c) + +(c < a) === 2
    if (Math.max(a, b, c) >= outline.length || ascends === isCounterClockwise) indices.push(a, b, c)
  }
  return { points, indices }
}

/**
 * Returns four far points that keep the outline off the convex hull, where points that are nearly in line can be lost
 * to rounding.
 */
function frameRound(outline: Vec2[]): number[] {
  const [x, y] = outline[0]
  const reach = 2 * outline.reduce((most, point) => Math.max(most, Math.hypot(point[0] - x, point[1] - y)), 0)
  return [x - reach, y - reach, x + reach, y - reach, x + reach, y + reach, x - reach, y + reach]
}

function innerPoints(outline: Vec2[], spacing: number): number[] {
  const segments = outline.map((from, i) => [from, outline[(i + 1) % outline.length]])
  const heights = outline.map(([, y]) => y)
  const [rowGap, margin] = [(spacing * Math.sqrt(3)) / 2, spacing * MARGIN]
  const points: number[] = []
  for (let row = 0, y = Math.min(...heights) + rowGap, top = Math.max(...heights); y < top; row++, y += rowGap) {
    const near = segments.filter(([a, b]) => Math.min(a[1], b[1]) < y + margin && Math.max(a[1], b[1]) > y - margin)
    const crossings = near
      .filter(([a, b]) => a[1] < y !== b[1] < y)
      .map(([a, b]) => a[0] + ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1]))
      .sort((a, b) => a - b)
    const stagger = (row % 2) / 2
    for (let span = 0; span < crossings.length; span += 2) {
      for (let column = Math.ceil(crossings[span] / spacing - stagger); ; column++) {
        const x = (column + stagger) * spacing
        if (x >= crossings[span + 1]) break
        if (near.every((segment) => squaredGap(x, y, segment[0], segment[1]) > margin ** 2)) points.push(x, y)
      }
    }
  }
  return points
}

function squaredGap(x: number, y: number, from: Vec2, to: Vec2): number {
  const dx = to[0] - from[0]
  const dy = to[1] - from[1]
  const share = Math.max(0, Math.min(1, ((x - from[0]) * dx + (y - from[1]) * dy) / (dx * dx + dy * dy)))
  return (from[0] + share * dx - x) ** 2 + (from[1] + share * dy - y) ** 2
}
