/**
 * A bake casts a million short rays at faces of about one size. For those, stepping through a uniform grid (Amanatides
 * and Woo, 1987) is several times quicker than descending a tree, and the grid is quicker to build.
 */
import type { Mesh } from '../../../shared/model'
import { boundsOf } from '../../core/geometry/mesh'
import { EDGE_SLACK, nearerOnFace, SurfacePoint } from '../../core/geometry/triangle'

const MOST_CELLS = 4_000_000
/** A cell is this many times as wide as the square root of a face's mean area. */
const CELL_SIZE = 1.5
/** Numbers for each face: its unit normal and the plane's offset, then the same for its `u` and for its `v`. */
const PLANE_SIZE = 12

/** A uniform grid of a mesh's faces. Its arrays are in shared memory, so that threads need no copies. */
export interface FaceGrid {
  /** The low corner and the width of a cell, in metres, and the number of cells along each axis. */
  origin: number[]
  cell: number
  counts: number[]
  /** Where each cell's entries start in `faces`. */
  starts: Uint32Array
  faces: Uint32Array
  planes: Float32Array
}

const shared = (words: number): SharedArrayBuffer => new SharedArrayBuffer(words * 4)

export function buildGrid(mesh: Mesh): FaceGrid {
  const { min, max } = boundsOf(mesh.positions)
  const planes = new Float32Array(shared((mesh.indices.length / 3) * PLANE_SIZE))
  const area = fillPlanes(mesh, planes)
  const sizes = max.map((high, axis) => high - min[axis])
  let cell = CELL_SIZE * Math.sqrt(area / (mesh.indices.length / 3)) || 1
  const countsAt = (): number[] => sizes.map((size) => Math.floor(size / cell) + 2)
  while (countsAt().reduce((cells, count) => cells * count) > MOST_CELLS) cell *= 1.05
  const counts = countsAt()
  const origin = min.map((low) => low - cell / 2)
  const starts = new Uint32Array(shared(counts[0] * counts[1] * counts[2] + 1))
  const grid = { origin, cell, counts, starts, planes, faces: new Uint32Array() }
  const entries = listEntries(mesh, grid)
  for (let at = 1; at < starts.length; at++) starts[at] += starts[at - 1]
  const faces = new Uint32Array(shared(starts[starts.length - 1]))
  for (let at = 0, face = 0; at < entries.length; at++) {
    if (entries[at] < 0) face++
    else faces[--starts[entries[at]]] = face
  }
  return { ...grid, faces }
}

/**
 * Writes each face's three planes, after Havel and Herout, "Yet Faster Ray-Triangle Intersection" (2010). Returns the
 * mesh's area.
 */
function fillPlanes({ positions, indices }: Mesh, planes: Float32Array): number {
  let area = 0
  for (let corner = 0, at = 0; corner < indices.length; corner += 3, at += PLANE_SIZE) {
    const a = indices[corner] * 3
    const b = indices[corner + 1] * 3
    const c = indices[corner + 2] * 3
    const abX = positions[b] - positions[a]
    const abY = positions[b + 1] - positions[a + 1]
    const abZ = positions[b + 2] - positions[a + 2]
    const acX = positions[c] - positions[a]
    const acY = positions[c + 1] - positions[a + 1]
    const acZ = positions[c + 2] - positions[a + 2]
    const x = abY * acZ - abZ * acY
    const y = abZ * acX - abX * acZ
    const z = abX * acY - abY * acX
    const squared = x * x + y * y + z * z
    const length = Math.sqrt(squared)
    area += length / 2
    planes[at] = x / length
    planes[at + 1] = y / length
    planes[at + 2] = z / length
    planes[at + 4] = (acY * z - acZ * y) / squared
    planes[at + 5] = (acZ * x - acX * z) / squared
    planes[at + 6] = (acX * y - acY * x) / squared
    planes[at + 8] = (y * abZ - z * abY) / squared
    planes[at + 9] = (z * abX - x * abZ) / squared
    planes[at + 10] = (x * abY - y * abX) / squared
    for (let i = at; i < at + PLANE_SIZE; i += 4)
      planes[i + 3] = planes[i] * positions[a] + planes[i + 1] * positions[a + 1] + planes[i + 2] * positions[a + 2]
  }
  return area
}

/** The cells of each face in turn, with -1 after each face's. It counts the faces of each cell into `starts`. */
function listEntries({ positions, indices }: Mesh, { origin, cell, counts, starts, planes }: FaceGrid): Int32Array {
  const [columns, rows] = counts
  const [left, front, bottom] = origin
  const cells = new Int32Array(positions.length)
  for (let i = 0; i < cells.length; i++) cells[i] = (positions[i] - origin[i % 3]) / cell
  let entries = new Int32Array(indices.length * 3)
  let used = 0
  for (let corner = 0, at = 0; corner < indices.length; corner += 3, at += PLANE_SIZE) {
    const a = indices[corner] * 3
    const b = indices[corner + 1] * 3
    const c = indices[corner + 2] * 3
    const firstX = Math.min(cells[a], cells[b], cells[c])
    const lastX = Math.max(cells[a], cells[b], cells[c])
    const firstY = Math.min(cells[a + 1], cells[b + 1], cells[c + 1])
    const lastY = Math.max(cells[a + 1], cells[b + 1], cells[c + 1])
    const firstZ = Math.min(cells[a + 2], cells[b + 2], cells[c + 2])
    const lastZ = Math.max(cells[a + 2], cells[b + 2], cells[c + 2])
    const room = used + (lastX - firstX + 1) * (lastY - firstY + 1) * (lastZ - firstZ + 1) + 1
    if (room > entries.length) {
      const longer = new Int32Array(room * 2)
      longer.set(entries)
      entries = longer
    }
    // `offset` is the distance from the face's plane to the middle of the first cell. The plane cuts a cell whose
    // middle is within `reach` of it. Both are in cell widths.
    const nx = planes[at]
    const ny = planes[at + 1]
    const nz = planes[at + 2]
    const offset = (nx * left + ny * front + nz * bottom - planes[at + 3]) / cell + (nx + ny + nz) / 2
    const reach = (Math.abs(nx) + Math.abs(ny) + Math.abs(nz)) * 0.501
    for (let z = firstZ; z <= lastZ; z++) {
      for (let y = firstY; y <= lastY; y++) {
        for (let x = firstX; x <= lastX; x++) {
          if (!(Math.abs(offset + nx * x + ny * y + nz * z) <= reach)) continue
          const index = (z * rows + y) * columns + x
          entries[used++] = index
          starts[index]++
        }
      }
    }
    entries[used++] = -1
  }
  return entries.subarray(0, used)
}

/** Lets a ray through a shared edge hit one face or the other, although the planes are rounded to 32 bits. */
const SLACK = EDGE_SLACK * 10_000

/** Queries on a grid. Each leaves its answer in `hit`. */
export class GridTracer {
  readonly hit = new SurfacePoint()

  constructor(
    private readonly mesh: Mesh,
    private readonly grid: FaceGrid,
  ) {}

  /** Whether a ray meets a face within `reach`, from either side. `ray` is a point, then a unit direction. */
  cast(ray: Float64Array, reach: number): boolean {
    const { origin, cell, counts, starts, faces } = this.grid
    const x = (ray[0] - origin[0]) / cell
    const y = (ray[1] - origin[1]) / cell
    const z = (ray[2] - origin[2]) / cell
    let column = Math.floor(x) | 0
    let row = Math.floor(y) | 0
    let layer = Math.floor(z) | 0
    // The distance along the ray from one wall to the next on each axis, and to the first.
    const spanX = cell / (Math.abs(ray[3]) + 1e-30)
    const spanY = cell / (Math.abs(ray[4]) + 1e-30)
    const spanZ = cell / (Math.abs(ray[5]) + 1e-30)
    let wallX = (ray[3] < 0 ? x - column : column + 1 - x) * spanX
    let wallY = (ray[4] < 0 ? y - row : row + 1 - y) * spanY
    let wallZ = (ray[5] < 0 ? z - layer : layer + 1 - z) * spanZ
    const { hit } = this
    hit.distance = reach
    for (;;) {
      if (column >= 0 && row >= 0 && layer >= 0 && column < counts[0] && row < counts[1] && layer < counts[2]) {
        const index = (layer * counts[1] + row) * counts[0] + column
        if (starts[index] !== starts[index + 1]) this.meetFaces(ray, faces, starts[index], starts[index + 1])
      }
      if (wallX < wallY && wallX < wallZ) {
        if (!(wallX < hit.distance)) break
        column += ray[3] < 0 ? -1 : 1
        wallX += spanX
      } else if (wallY < wallZ) {
        if (!(wallY < hit.distance)) break
        row += ray[4] < 0 ? -1 : 1
        wallY += spanY
      } else {
        if (!(wallZ < hit.distance)) break
        layer += ray[5] < 0 ? -1 : 1
        wallZ += spanZ
      }
    }
    return hit.distance < reach
  }

  /** Like `cast`, but tests only the entries of `faces` from `start` up to `end`. */
  castAt(ray: Float64Array, reach: number, faces: Uint32Array, start: number, end: number): boolean {
    this.hit.distance = reach
    this.meetFaces(ray, faces, start, end)
    return this.hit.distance < reach
  }

  private meetFaces(ray: Float64Array, faces: Uint32Array, start: number, end: number): void {
    const { hit } = this
    const { planes } = this.grid
    for (let entry = start; entry < end; entry++) {
      const at = faces[entry] * PLANE_SIZE
      const distance =
        (planes[at + 3] - planes[at] * ray[0] - planes[at + 1] * ray[1] - planes[at + 2] * ray[2]) /
        (planes[at] * ray[3] + planes[at + 1] * ray[4] + planes[at + 2] * ray[5])
      const x = ray[0] + ray[3] * distance
      const y = ray[1] + ray[4] * distance
      const z = ray[2] + ray[5] * distance
      const u = planes[at + 4] * x + planes[at + 5] * y + planes[at + 6] * z - planes[at + 7]
      const v = planes[at + 8] * x + planes[at + 9] * y + planes[at + 10] * z - planes[at + 11]
      // One branch for all five tests is mispredicted far less often than five.
      if (
        (+(distance >= 0) & +(distance < hit.distance) & +(u >= -SLACK) & +(v >= -SLACK) & +(u + v <= 1 + SLACK)) ===
        0
      )
        continue
      hit.distance = distance
      hit.face = faces[entry]
      hit.u = u
      hit.v = v
      hit.x = x
      hit.y = y
      hit.z = z
    }
  }

  /** Finds the nearest point, in ever larger boxes of cells. `hit.distance` is not set. */
  closest(x: number, y: number, z: number): void {
    const { hit } = this
    const { positions, indices } = this.mesh
    const { origin, cell, counts, starts, faces } = this.grid
    hit.squared = Infinity
    for (let reach = cell / 2; faces.length > 0; reach = Math.min(reach * 2, Math.sqrt(hit.squared) * 1.001)) {
      const cellAt = (value: number, axis: number): number =>
        Math.min(counts[axis] - 1, Math.max(0, Math.floor((value - origin[axis]) / cell)))
      const [first, last] = [cellAt(x - reach, 0), cellAt(x + reach, 0)]
      for (let layer = cellAt(z - reach, 2); layer <= cellAt(z + reach, 2); layer++) {
        for (let row = cellAt(y - reach, 1); row <= cellAt(y + reach, 1); row++) {
          const index = (layer * counts[1] + row) * counts[0]
          for (let entry = starts[index + first]; entry < starts[index + last + 1]; entry++)
            nearerOnFace(positions, indices, faces[entry], x, y, z, hit)
        }
      }
      if (!(hit.squared > reach * reach && reach < Infinity)) return
    }
  }
}
