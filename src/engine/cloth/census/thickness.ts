import { sampleByArea } from '../../core/geometry/area-sample'
import type { SewnSurface } from './surface'

/** The number of probe points. Each takes one bit of a 32-bit mask. */
const PROBES = 32
/**
 * These distances are shares of the garment's size. A second shell lies within about 10 mm, and a face within 0.01 mm
 * is the same surface.
 */
const REACH = 0.012
const CLEARANCE = 1e-5
/** Cloth is thick if this share of the probes has cloth behind it. Pleats reach two in three at most. */
const THICK_SHARE = 0.78
const SLABS = 256

/** The distance between the two shells of thick cloth, in source units; or nothing for a single layer. */
export function measureThickness(surface: SewnSurface, areas: Float32Array): number | undefined {
  const { areaVectors, size } = surface
  const { points, faces } = sampleByArea(surface, areas, PROBES)
  const nearby = facesNear(surface, points, REACH * size)
  const gaps: number[] = []
  for (const [probe, face] of faces.entries()) {
    const point = points.subarray(probe * 3)
    let nearest = Infinity
    for (const other of nearby[probe]) {
      let facing = 0
      for (let axis = 0; axis < 3; axis++) facing += areaVectors[face * 3 + axis] * areaVectors[other * 3 + axis]
      if (facing >= 0) continue
      const gap = gapBehind(surface, point, face, other)
      if (gap > CLEARANCE * size && gap < nearest) nearest = gap
    }
    if (nearest < REACH * size) gaps.push(nearest)
  }
  return gaps.length >= THICK_SHARE * PROBES ? gaps.sort((a, b) => a - b)[gaps.length >> 1] : undefined
}

/**
 * For each point, the faces whose box comes within `reach` of it. A tree over the whole mesh would cost more than all
 * the rest of the census, so each vertex instead gets, for each axis, a mask of the points that it is not past.
 */
function facesNear({ positions, indices, size }: SewnSurface, points: Float32Array, reach: number): number[][] {
  const masks = new Int32Array(positions.length * 2)
  for (let axis = 0; axis < 3; axis++) {
    const origin = points[axis] - size
    const perUnit = SLABS / size
    const notAbove = new Int32Array(2 * SLABS + 1)
    const notBelow = new Int32Array(2 * SLABS + 1)
    for (let probe = 0; probe * 3 < points.length; probe++) {
      const low = Math.floor((points[probe * 3 + axis] - reach - origin) * perUnit)
      const high = Math.floor((points[probe * 3 + axis] + reach - origin) * perUnit)
      for (let slab = Math.min(high, 2 * SLABS); slab >= 0; slab--) notAbove[slab] |= 1 << probe
      for (let slab = Math.max(low, 0); slab <= 2 * SLABS; slab++) notBelow[slab] |= 1 << probe
    }
    for (let i = axis; i < positions.length; i += 3) {
      const slab = Math.max(0, Math.min(2 * SLABS, (positions[i] - origin) * perUnit)) | 0
      masks[i * 2] = notAbove[slab]
      masks[i * 2 + 1] = notBelow[slab]
    }
  }
  const nearby = Array.from({ length: PROBES }, (): number[] => [])
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = indices[corner] * 6
    const b = indices[corner + 1] * 6
    const c = indices[corner + 2] * 6
    let near = -1
    for (let side = 5; side >= 0 && near; side--) near &= masks[a + side] | masks[b + side] | masks[c + side]
    for (; near; near &= near - 1) nearby[31 - Math.clz32(near & -near)].push(corner / 3)
  }
  return nearby
}

/** How far behind a point of `face` the face `other` lies; Infinity when it is off to a side. */
function gapBehind(
  { positions, indices, areaVectors, areas }: SewnSurface,
  point: Float32Array,
  face: number,
  other: number,
): number {
  const nx = areaVectors[face * 3] / areas[face]
  const ny = areaVectors[face * 3 + 1] / areas[face]
  const nz = areaVectors[face * 3 + 2] / areas[face]
  let weights = 0
  let depth = 0
  for (let i = 0; i < 3; i++) {
    const from = indices[other * 3 + i] * 3
    const to = indices[other * 3 + ((i + 1) % 3)] * 3
    const opposite = indices[other * 3 + ((i + 2) % 3)] * 3
    const ax = positions[from] - point[0]
    const ay = positions[from + 1] - point[1]
    const az = positions[from + 2] - point[2]
    const bx = positions[to] - point[0]
    const by = positions[to + 1] - point[1]
    const bz = positions[to + 2] - point[2]
    const weight = -(nx * (ay * bz - az * by) + ny * (az * bx - ax * bz) + nz * (ax * by - ay * bx))
    if (weight < 0) return Infinity
    weights += weight
    depth +=
      weight *
      (nx * (point[0] - positions[opposite]) +
        ny * (point[1] - positions[opposite + 1]) +
        nz * (point[2] - positions[opposite + 2]))
  }
  return weights > 0 ? depth / weights : Infinity
}
