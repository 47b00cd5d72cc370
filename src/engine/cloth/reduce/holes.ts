import type { Mesh } from '../../../shared/model'
import { sampleByArea } from '../../core/geometry/area-sample'
import type { Bvh } from '../../core/geometry/bvh'
import { boundsOf } from '../../core/geometry/mesh'
import { SurfacePoint } from '../../core/geometry/triangle'
import type { Facts } from './facts'

/** Which of `count` places, spread over `source` in proportion to `weights`, have no cloth of `result` within `reach`. */
export function uncoveredFaces(
  source: Mesh,
  weights: Float32Array,
  count: number,
  result: Bvh,
  reach: number,
): number[] {
  const { points, faces } = sampleByArea(source, weights, count)
  const hit = new SurfacePoint()
  return Array.from(faces).filter(
    (_, i) => !result.closest(points[i * 3], points[i * 3 + 1], points[i * 3 + 2], reach, hit),
  )
}

const MOST_CELLS_A_SIDE = 255
const CELL_THICKNESSES = 3
const CELL_EDGES = 1.5

/**
 * Takes back, in place, each patch that has a face with no kept cloth in the cells round it. It looks at every face, so
 * it finds the small holes that samples would miss.
 */
export function keepLonePatches({ positions, indices, area }: Facts, patches: Int32Array, thickness: number): void {
  const { min, max } = boundsOf(positions)
  const sizes = max.map((high, axis) => high - min[axis])
  const edge = Math.sqrt((2 * area) / patches.length)
  const cell = Math.max(thickness * CELL_THICKNESSES, edge * CELL_EDGES, Math.max(...sizes) / MOST_CELLS_A_SIDE)
  const [columns, rows, layers] = sizes.map((size) => Math.floor(size / cell) + 3)
  const cellOf = (vertex: number, shift: number): number =>
    (((positions[vertex * 3] - min[0]) / cell + shift) | 0) +
    (((positions[vertex * 3 + 1] - min[1]) / cell + shift) | 0) * columns +
    (((positions[vertex * 3 + 2] - min[2]) / cell + shift) | 0) * columns * rows
  const isKept = new Uint8Array(positions.length / 3)
  for (let corner = 0; corner < indices.length; corner++) if (patches[(corner / 3) | 0] < 0) isKept[indices[corner]] = 1
  // A kept vertex marks the eight cells nearest to it.
  const isNear = new Uint8Array(columns * rows * layers)
  for (let vertex = 0; vertex < isKept.length; vertex++) {
    if (!isKept[vertex]) continue
    const first = cellOf(vertex, 0.5)
    for (let i = 0; i < 8; i++) isNear[first + (i & 1) + ((i >> 1) & 1) * columns + (i >> 2) * columns * rows] = 1
  }
  const lone = new Set<number>()
  for (let face = 0; face < patches.length; face++) {
    if (patches[face] >= 0 && !isNear[cellOf(indices[face * 3], 1)]) lone.add(patches[face])
  }
  for (let face = 0; lone.size > 0 && face < patches.length; face++) if (lone.has(patches[face])) patches[face] = -1
}
