/** Carries cloth from one body's trunk and limbs to another's, which may be thicker, thinner or off centre. */
import { vec3 } from 'gl-matrix'
import type { Mesh, Vec3 } from '../../../shared/model'
import type { Bvh } from '../../core/geometry/bvh'
import { pointAt } from '../../core/geometry/mesh'
import { viewAxes } from '../../core/render/camera'

/** The trunk, or one long bone of a limb. The two bodies have been laid over each other, and so share its ends. */
export interface GirthSegment {
  ends: Vec3[]
  /** The skin round it on the body that the cloth fits, and on the one that it is to fit. */
  from: Bvh
  to: Bvh
  /** For each vertex of the cloth, how much of its weight the segment has. */
  shares: Float32Array
  /** Whether the cloth hangs from the widest place above it, as a skirt does. */
  hangs?: boolean
}

/** Skin is measured at this many places along a segment, and in this many directions round it. */
const STATIONS = 8
const SECTORS = 16
/** The measures are blurred over about this many of those steps, so that a buckle or a muscle leaves no mark. */
const BLUR = 1
/** Skin is looked for this many metres from a segment's line. */
const REACH = 3

/** Moves the cloth, in place, away from each segment's line by as much as the skin under it is farther from that. */
export function matchGirth({ positions }: Mesh, segments: GirthSegment[]): void {
  const before = positions.slice()
  for (const segment of segments) {
    const { ends, shares } = segment
    if (!shares.some(Boolean)) continue
    const along = vec3.subtract([0, 0, 0], ends[1], ends[0]) as Vec3
    const { right, up } = viewAxes(along)
    const radii = measureRadii(segment, right, up)
    if (!radii) continue
    for (const [vertex, share] of shares.entries()) {
      if (share === 0) continue
      const offset = vec3.subtract([0, 0, 0], pointAt(before, vertex), ends[0])
      const [x, y] = [vec3.dot(offset, right), vec3.dot(offset, up)]
      const station = (vec3.dot(offset, along) / vec3.squaredLength(along)) * STATIONS - 0.5
      const [from, to] = radii.map((grid) => gridAt(grid, station, (Math.atan2(y, x) / (2 * Math.PI)) * SECTORS))
      // Cloth near the line, as at a collar or a crotch, is scaled instead, so that it is neither torn nor turned over.
      const growth = (share * (to - from)) / Math.max(to > from ? from / 2 : from, Math.hypot(x, y))
      for (let axis = 0; axis < 3; axis++) positions[vertex * 3 + axis] += growth * (x * right[axis] + y * up[axis])
    }
  }
}

/** How far the outermost skin of each body is from the line, by station and sector. Undefined if one has no skin there. */
function measureRadii({ ends, from, to, hangs }: GirthSegment, right: Vec3, up: Vec3): Float64Array[] | undefined {
  const grids = [from, to].map((skin) =>
    new Float64Array(STATIONS * SECTORS).map((_, cell) => {
      const centre = vec3.lerp([0, 0, 0], ends[0], ends[1], (Math.floor(cell / SECTORS) + 0.5) / STATIONS)
      const angle = (2 * Math.PI * cell) / SECTORS
      const [dx, dy, dz] = right.map((value, axis) => value * Math.cos(angle) + up[axis] * Math.sin(angle))
      const [x, y, z] = vec3.scaleAndAdd(centre, centre, [dx, dy, dz], REACH)
      return REACH - skin.raycast(x, y, z, -dx, -dy, -dz, REACH)
    }),
  )
  for (const grid of hangs ? grids : [])
    for (let cell = SECTORS; cell < grid.length; cell++) grid[cell] = Math.max(grid[cell], grid[cell - SECTORS])
  const known = [...grids[0].keys()].filter((cell) => grids.every((grid) => grid[cell] > 0))
  return known.length < SECTORS ? undefined : grids.map((grid) => blurred(widened(grid), known))
}

/**
 * Gives each cell the largest radius of itself and its neighbours, since cloth bridges hollows and the blur must not
 * flatten a bulge.
 */
function widened(grid: Float64Array): Float64Array {
  return grid.map((radius, cell) => {
    const row = cell - (cell % SECTORS)
    const beside = [
      row + ((cell + 1) % SECTORS),
      row + ((cell + SECTORS - 1) % SECTORS),
      cell - SECTORS,
      cell + SECTORS,
    ]
    return Math.max(radius, ...beside.map((other) => grid[other] ?? 0))
  })
}

/** Each cell as a mean of the `known` cells near it. */
function blurred(grid: Float64Array, known: number[]): Float64Array {
  return grid.map((_, cell) => {
    let [sum, total] = [0, 0]
    for (const other of known) {
      const round = Math.abs((cell % SECTORS) - (other % SECTORS))
      const apart = Math.floor(cell / SECTORS) - Math.floor(other / SECTORS)
      const weight = Math.exp(-(apart ** 2 + Math.min(round, SECTORS - round) ** 2) / (2 * BLUR ** 2))
      sum += weight * grid[other]
      total += weight
    }
    return sum / total
  })
}

function gridAt(grid: Float64Array, station: number, sector: number): number {
  const [row, column] = [Math.min(STATIONS - 1, Math.max(0, station)), sector + SECTORS]
  const inRow = (whole: number): number => {
    const [first, second] = [Math.floor(column), Math.ceil(column)].map((at) => grid[whole * SECTORS + (at % SECTORS)])
    return first + (second - first) * (column % 1)
  }
  const low = inRow(Math.floor(row))
  return low + (inRow(Math.ceil(row)) - low) * (row % 1)
}
