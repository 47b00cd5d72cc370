/**
 * The generalised winding number (Jacobson, Kavan and Sorkine-Hornung 2013) of a mesh that may be open or overlap itself.
 *
 * It equals the signed count of faces that a ray crosses, less the solid angle of a cone that closes each rim from
 * behind the ray. Rays run along Y, so a flat grid over X and Z finds their faces.
 */
import type { Mesh } from '../../shared/model'
import { gather } from './cloth'
import { boundsOf } from './mesh'

/** A rim this many radii from the ray changes the number by under 0.03, and is left out. */
const RIM_RADII = 4
const CELLS_PER_FACE = 0.7
/** Moves every query off the lattice of 32-bit positions, so that no ray runs exactly through an edge. */
const NUDGE_X = Math.SQRT2 * 1e-10
const NUDGE_Z = Math.PI * 1e-10

export class WindingField {
  private readonly side: number
  private readonly starts: Uint32Array
  /** For each cell, the least and greatest Y of its faces. */
  private readonly depths: Float32Array
  /** For each face, its first and last column, then its first and last row. */
  private readonly spans: Uint16Array
  /** For each rim, its centre and its squared range of influence. */
  private readonly rimSpheres: Float64Array
  private entries = new Uint32Array(0)
  private lowX = 0.5
  private lowZ = 0.5
  private perX = 0.5
  private perZ = 0.5

  /** `rims` are those of `rimsOf`, which every pose of a mesh shares. */
  constructor(
    private readonly mesh: Mesh,
    private readonly rims: Uint32Array[],
  ) {
    const faces = mesh.indices.length / 3
    this.side = Math.ceil(Math.sqrt(faces * CELLS_PER_FACE)) + 1
    this.starts = new Uint32Array(this.side ** 2 + 1)
    this.depths = new Float32Array(this.side ** 2 * 2)
    this.spans = new Uint16Array(faces * 4)
    this.rimSpheres = new Float64Array(rims.length * 4)
    this.refit()
  }

  /** Call after the mesh's positions change in place. */
  refit(): void {
    const { min, max } = boundsOf(this.mesh.positions)
    this.lowX = min[0]
    this.lowZ = min[2]
    this.perX = (this.side - 0.01) / (max[0] - min[0] || 1)
    this.perZ = (this.side - 0.01) / (max[2] - min[2] || 1)
    this.countEntries()
    this.fillEntries()
    this.rims.forEach((rim, i) => {
      const bounds = boundsOf(gather(this.mesh.positions, 3, rim))
      const halves = bounds.max.map((high, axis) => (high - bounds.min[axis]) / 2)
      const centre = halves.map((half, axis) => bounds.min[axis] + half)
      this.rimSpheres.set([...centre, (RIM_RADII * Math.hypot(...halves)) ** 2], i * 4)
    })
  }

  /** About 1 inside and 0 outside; 2 where two parts overlap. */
  at(pointX: number, y: number, pointZ: number): number {
    const x = pointX + NUDGE_X
    const z = pointZ + NUDGE_Z
    const column = (x - this.lowX) * this.perX
    const row = (z - this.lowZ) * this.perZ
    let way = 1
    let winding = 0
    if (column >= 0 && row >= 0 && column < this.side && row < this.side) {
      const cell = (row | 0) * this.side + (column | 0)
      const front = this.depths[cell * 2]
      const back = this.depths[cell * 2 + 1]
      if (y + y < front + back) way = -1
      if (y > front && y < back) winding = this.crossings(cell, x, y, z, way)
    }
    const spheres = this.rimSpheres
    for (let i = 0; i < spheres.length; i += 4) {
      const dx = spheres[i] - x
      const dz = spheres[i + 2] - z
      const behind = Math.min(0, (spheres[i + 1] - y) * way)
      if (dx * dx + dz * dz + behind * behind < spheres[i + 3]) winding += this.rimTerm(this.rims[i / 4], x, y, z, way)
    }
    return winding
  }

  private crossings(cell: number, x: number, y: number, z: number, way: number): number {
    const { positions, indices } = this.mesh
    const { entries } = this
    let sum = 0
    for (let entry = this.starts[cell], end = this.starts[cell + 1]; entry < end; entry++) {
      const corner = entries[entry]
      const a = indices[corner] * 3
      const b = indices[corner + 1] * 3
      const c = indices[corner + 2] * 3
      const aX = positions[a] - x
      const aZ = positions[a + 2] - z
      const bX = positions[b] - x
      const bZ = positions[b + 2] - z
      const cX = positions[c] - x
      const cZ = positions[c + 2] - z
      const ofA = bZ * cX - bX * cZ
      const ofB = cZ * aX - cX * aZ
      const ofC = aZ * bX - aX * bZ
      if ((+(ofA * ofB > 0) & +(ofB * ofC > 0)) === 0) continue
      const facing = ofA > 0 ? way : -way
      const ahead = ofA * (positions[a + 1] - y) + ofB * (positions[b + 1] - y) + ofC * (positions[c + 1] - y)
      if (ahead * facing > 0) sum += facing
    }
    return sum
  }

  /** The solid angles, in turns, between each edge and the direction behind the ray (Van Oosterom and Strackee). */
  private rimTerm(rim: Uint32Array, x: number, y: number, z: number, way: number): number {
    const { positions } = this.mesh
    let angle = 0
    for (let i = 0; i < rim.length; i += 2) {
      const aX = positions[rim[i] * 3] - x
      const aY = positions[rim[i] * 3 + 1] - y
      const aZ = positions[rim[i] * 3 + 2] - z
      const bX = positions[rim[i + 1] * 3] - x
      const bY = positions[rim[i + 1] * 3 + 1] - y
      const bZ = positions[rim[i + 1] * 3 + 2] - z
      const a = Math.sqrt(aX * aX + aY * aY + aZ * aZ) - way * aY
      const b = Math.sqrt(bX * bX + bY * bY + bZ * bZ) - way * bY
      angle += Math.atan2(-way * (aZ * bX - aX * bZ), a * b + aX * bX + aZ * bZ)
    }
    return angle / (2 * Math.PI)
  }

  /** Leaves the end of each cell's entries in `starts`; filling walks it back to the start. */
  private countEntries(): void {
    const { positions, indices } = this.mesh
    const { starts, spans, side, lowX, lowZ, perX, perZ } = this
    starts.fill(0)
    for (let face = 0; face * 3 < indices.length; face++) {
      const a = indices[face * 3] * 3
      const b = indices[face * 3 + 1] * 3
      const c = indices[face * 3 + 2] * 3
      const aColumn = ((positions[a] - lowX) * perX) | 0
      const bColumn = ((positions[b] - lowX) * perX) | 0
      const cColumn = ((positions[c] - lowX) * perX) | 0
      const aRow = ((positions[a + 2] - lowZ) * perZ) | 0
      const bRow = ((positions[b + 2] - lowZ) * perZ) | 0
      const cRow = ((positions[c + 2] - lowZ) * perZ) | 0
      const left = Math.min(aColumn, bColumn, cColumn)
      const right = Math.max(aColumn, bColumn, cColumn)
      const bottom = Math.min(aRow, bRow, cRow)
      const top = Math.max(aRow, bRow, cRow)
      spans[face * 4] = left
      spans[face * 4 + 1] = right
      spans[face * 4 + 2] = bottom
      spans[face * 4 + 3] = top
      for (let row = bottom * side; row <= top * side; row += side) {
        for (let cell = row + left; cell <= row + right; cell++) starts[cell]++
      }
    }
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1]
    const total = starts[starts.length - 1]
    if (this.entries.length < total) this.entries = new Uint32Array(Math.ceil(total * 1.2))
  }

  private fillEntries(): void {
    const { positions, indices } = this.mesh
    const { starts, spans, side, entries, depths } = this
    for (let i = 0; i < depths.length; i += 2) {
      depths[i] = 1e30
      depths[i + 1] = -1e30
    }
    for (let face = 0; face * 3 < indices.length; face++) {
      const aY = positions[indices[face * 3] * 3 + 1]
      const bY = positions[indices[face * 3 + 1] * 3 + 1]
      const cY = positions[indices[face * 3 + 2] * 3 + 1]
      const front = Math.min(aY, bY, cY)
      const back = Math.max(aY, bY, cY)
      for (let row = spans[face * 4 + 2] * side; row <= spans[face * 4 + 3] * side; row += side) {
        for (let cell = row + spans[face * 4]; cell <= row + spans[face * 4 + 1]; cell++) {
          entries[--starts[cell]] = face * 3
          if (front < depths[cell * 2]) depths[cell * 2] = front
          if (back > depths[cell * 2 + 1]) depths[cell * 2 + 1] = back
        }
      }
    }
  }
}
