import type { Mesh } from '../../../shared/model'
import { boundsOf } from '../../core/geometry/mesh'

/** Keeps the rays off round coordinates, where a modelled mesh has its edges. */
const GRID_SHIFT = 0.382
const MOST_RAYS_A_SIDE = 512
/** The grid leans, or a level strip such as a hem band could lie between two of its rows. */
const LEAN = 0.29

/** Where one ray of the grid passes through a face. */
export interface Crossing {
  face: number
  /** The coordinate along the ray's axis. */
  depth: number
}

/**
 * Shoots a grid of rays, `pitch` apart, along an axis, and gives each ray's crossings in order. Most faces of a dense
 * mesh lie between the rays, so this costs far less than a tree over them would.
 */
export function crossingsAlong(mesh: Mesh, axis: number, pitch: number): Crossing[][] {
  const points = toGrid(mesh.positions, axis, pitch)
  const { indices } = mesh
  const rays = new Map<number, Crossing[]>()
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = indices[corner] * 3
    const b = indices[corner + 1] * 3
    const c = indices[corner + 2] * 3
    const column = points[a] | 0
    if (column === (points[b] | 0) && column === (points[c] | 0)) continue
    const row = points[a + 1] | 0
    if (row === (points[b + 1] | 0) && row === (points[c + 1] | 0)) continue
    crossFace(points, a, b, c, corner / 3, rays)
  }
  return Array.from(rays.values(), (ray) => ray.sort((near, far) => near.depth - far.depth))
}

/** Column, row and depth for each point. Rays are at whole columns and rows. */
function toGrid(positions: Float32Array, axis: number, pitch: number): Float32Array {
  const { min, max } = boundsOf(positions)
  const across = (axis + 1) % 3
  const down = (axis + 2) % 3
  const scale = Math.min(1 / pitch, MOST_RAYS_A_SIDE / Math.max(max[across] - min[across], max[down] - min[down]))
  const left = min[across]
  const top = min[down]
  const points = new Float32Array(positions.length)
  for (let i = 0; i < positions.length; i += 3) {
    const column = (positions[i + across] - left) * scale
    const row = (positions[i + down] - top) * scale
    points[i] = column + row * LEAN + GRID_SHIFT
    points[i + 1] = row + (MOST_RAYS_A_SIDE - column) * LEAN + GRID_SHIFT
    points[i + 2] = positions[i + axis]
  }
  return points
}

function crossFace(
  points: Float32Array,
  a: number,
  b: number,
  c: number,
  face: number,
  rays: Map<number, Crossing[]>,
): void {
  const abX = points[b] - points[a]
  const abY = points[b + 1] - points[a + 1]
  const acX = points[c] - points[a]
  const acY = points[c + 1] - points[a + 1]
  const area = abX * acY - abY * acX
  const lastColumn = Math.max(points[a], points[b], points[c])
  const lastRow = Math.max(points[a + 1], points[b + 1], points[c + 1])
  for (let row = (Math.min(points[a + 1], points[b + 1], points[c + 1]) | 0) + 1; row <= lastRow; row++) {
    for (let column = (Math.min(points[a], points[b], points[c]) | 0) + 1; column <= lastColumn; column++) {
      const u = ((column - points[a]) * acY - (row - points[a + 1]) * acX) / area
      const v = ((row - points[a + 1]) * abX - (column - points[a]) * abY) / area
      if (!(u >= 0 && v >= 0 && u + v <= 1)) continue
      const crossing = { face, depth: points[a + 2] * (1 - u - v) + points[b + 2] * u + points[c + 2] * v }
      const key = row * 2 * MOST_RAYS_A_SIDE + column
      if (!rays.get(key)?.push(crossing)) rays.set(key, [crossing])
    }
  }
}
