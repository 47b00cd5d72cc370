/** Shapes as fields, after Quilez's "distance functions" and "smooth minimum" articles. */
import type { Vec3 } from '../../../shared/model'
import { curveThrough } from './curves'

/** Roughly the distance to a surface in metres, negative inside. */
export type Field = (x: number, y: number, z: number) => number

/** A place along a loft, then the least and the greatest extent on each of the other two axes, in XYZ order. */
export type CrossSection = [at: number, lowA: number, highA: number, lowB: number, highB: number]

const LOFT_STEPS = 512

function ellipsoidDistance(x: number, y: number, z: number, rx: number, ry: number, rz: number): number {
  const u = (x * x) / (rx * rx)
  const v = (y * y) / (ry * ry)
  const w = (z * z) / (rz * rz)
  const scaled = Math.sqrt(u + v + w)
  if (scaled < 1e-6) return -Math.min(rx, ry, rz)
  return (scaled * (scaled - 1)) / Math.sqrt(u / (rx * rx) + v / (ry * ry) + w / (rz * rz))
}

export function ellipsoid([cx, cy, cz]: Vec3, [rx, ry, rz]: Vec3): Field {
  return (x, y, z) => ellipsoidDistance(x - cx, y - cy, z - cz, rx, ry, rz)
}

/** A rod with round ends, tapering from one radius to the other. */
export function rod([ax, ay, az]: Vec3, [bx, by, bz]: Vec3, fromRadius: number, toRadius: number): Field {
  const [dx, dy, dz] = [bx - ax, by - ay, bz - az]
  const lengthSquared = dx * dx + dy * dy + dz * dz
  return (x, y, z) => {
    const t = Math.min(1, Math.max(0, ((x - ax) * dx + (y - ay) * dy + (z - az) * dz) / lengthSquared))
    const distance = Math.sqrt((x - ax - t * dx) ** 2 + (y - ay - t * dy) ** 2 + (z - az - t * dz) ** 2)
    return distance - fromRadius - t * (toRadius - fromRadius)
  }
}

/** Elliptical sections joined smoothly along an axis, closed by domes of the given heights. */
export function loft(axis: 'x' | 'y' | 'z', sections: CrossSection[], [startDome, endDome]: [number, number]): Field {
  const [start, end] = [sections[0][0], sections[sections.length - 1][0]]
  const [lowA, highA, lowB, highB] = [1, 2, 3, 4].map((column) => {
    const curve = curveThrough(sections, column)
    return Float64Array.from({ length: LOFT_STEPS + 2 }, (_, step) =>
      curve(start + (step / LOFT_STEPS) * (end - start)),
    )
  })
  const along: Field = (at, a, b) => {
    const within = Math.min(end, Math.max(start, at))
    const step = ((within - start) / (end - start)) * LOFT_STEPS
    const a0 = lookUp(lowA, step)
    const a1 = lookUp(highA, step)
    const b0 = lookUp(lowB, step)
    const b1 = lookUp(highB, step)
    const dome = at < start ? startDome : endDome
    return ellipsoidDistance(at - within, a - (a0 + a1) / 2, b - (b0 + b1) / 2, dome, (a1 - a0) / 2, (b1 - b0) / 2)
  }
  if (axis === 'x') return along
  return axis === 'y' ? (x, y, z) => along(y, x, z) : (x, y, z) => along(z, x, y)
}

function lookUp(table: Float64Array, step: number): number {
  const index = step | 0
  return table[index] + (table[index + 1] - table[index]) * (step - index)
}

/** The union of two distances, with a fillet about `width` wide where they meet. */
export function blend(a: number, b: number, width: number): number {
  const overlap = Math.max(0, width - Math.abs(a - b)) / width
  return Math.min(a, b) - (overlap * overlap * width) / 4
}

/** Moves a point onto the surface by one step of Newton's method, and gives the unit normal there. */
export function projectOnto(field: Field, positions: Float32Array, vertex: number): Vec3 {
  const step = 1e-4
  const x = positions[vertex * 3]
  const y = positions[vertex * 3 + 1]
  const z = positions[vertex * 3 + 2]
  const value = field(x, y, z)
  // A point on the mirror plane stays on it.
  const dx = x === 0 ? 0 : field(x + step, y, z) - value
  const dy = field(x, y + step, z) - value
  const dz = field(x, y, z + step) - value
  const length = Math.sqrt(dx * dx + dy * dy + dz * dz)
  const normal: Vec3 = [dx / length, dy / length, dz / length]
  const distance = value / Math.max(0.5, length / step)
  for (let axis = 0; axis < 3; axis++) positions[vertex * 3 + axis] -= normal[axis] * distance
  return normal
}
