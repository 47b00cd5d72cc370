/**
 * The generalised winding number (Jacobson, Kavan and Sorkine-Hornung 2013) of a mesh that may be open or overlap itself.
 *
 * It equals the signed count of faces that a ray crosses, less the solid angle of a cone that closes each rim from
 * behind the ray. Rays run along Y, so a flat grid over X and Z finds their faces. One pose of a closed mesh often
 * has too few queries to pay for a grid, so its first ones find their faces in the hierarchy.
 */
import { greater, greaterWhole, lesser, lesserWhole } from './branchless'
import type { Bvh } from './bvh'
import { MAX_DEPTH } from './bvh-tree'
import { gather } from './cloth'
import { type Bounds, boundsOf } from './mesh'

/** A rim this many radii from the ray changes the number by under 0.03, and is left out. */
const RIM_RADII = 4
/** The grid has this many square cells for each face. Finer cells cost more to fill than they save. */
const CELLS_PER_FACE = 0.9
/**
 * Dense cloth makes so many queries that finer cells pay. After this many searches for each face, the cells are
 * multiplied by the factor below.
 */
const SEARCHES_PER_FACE = 3
const REFINEMENT = 8
/** Filling the grid costs as much as it saves in about this many queries for each face. */
const QUERIES_WORTH_GRID = 0.3
const FOCUS_MARGIN = 0.04
/** Moves every query off the lattice of 32-bit positions, so that no ray runs exactly through an edge. */
const NUDGE_X = Math.SQRT2 * 1e-10
const NUDGE_Z = Math.PI * 1e-10

const pending = new Int32Array(MAX_DEPTH + 2)

export class WindingField {
  private readonly positions: Float32Array
  private readonly indices: Uint32Array
  /** For each cell: its first entry, and the least and greatest Y of its faces. */
  private heads: Int32Array
  private depths: Float32Array
  /** Linked lists, two numbers an entry: a face's first corner, and the cell's next entry or -1. */
  private entries: Int32Array
  /** Each vertex's column and row. */
  private readonly places: Int32Array
  /** For each rim, its centre and its squared range of influence. */
  private readonly rimSpheres: Float64Array
  /**
   * The searches that are left before the grid is refined, or -1. A mesh with rims is never refined: the grid picks the
   * ray's direction, which decides the rims that are left out, so answers would depend on earlier queries.
   */
  private searchesLeft: number
  /** The queries that the hierarchy will answer before the grid is filled. */
  private queriesLeft = 0
  private focus?: Bounds = undefined
  private columns = 0
  private rows = 0
  private firstRow = 0
  private lastRow = 0
  private lowX = 0.5
  private lowZ = 0.5
  private perMetre = 0.5

  /** `rims` are those of `rimsOf`, which every pose of a mesh shares. */
  constructor(
    private readonly bvh: Bvh,
    private readonly rims: Uint32Array[],
    focus?: Bounds,
  ) {
    const { mesh } = bvh
    this.positions = mesh.positions
    this.indices = mesh.indices
    const faces = mesh.indices.length / 3
    this.heads = new Int32Array(Math.ceil(faces * CELLS_PER_FACE) * 2 + 2)
    this.depths = new Float32Array(this.heads.length * 2)
    this.entries = new Int32Array(faces * 12)
    this.places = new Int32Array((mesh.positions.length / 3) * 2)
    this.rimSpheres = new Float64Array(rims.length * 4)
    this.searchesLeft = rims.length > 0 ? -1 : 0
    this.refit(focus)
  }

  /**
   * Call after the hierarchy is refitted. With a `focus`, only the faces at its heights are listed until a
   * query falls elsewhere: a head has a third of a body's faces, and most cloth is nowhere near it. Without one,
   * the mesh is taken to stay as it is for many queries, and the whole grid is filled at once.
   */
  refit(focus?: Bounds): void {
    this.focus = focus
    this.queriesLeft = this.rims.length > 0 || !focus ? 0 : Math.floor((this.indices.length / 3) * QUERIES_WORTH_GRID)
    if (this.queriesLeft === 0) this.fillGrid(focus)
  }

  private fillGrid(focus?: Bounds): void {
    const { min, max } = boundsOf(this.positions)
    const [width, height] = [max[0] - min[0] || 1, max[2] - min[2] || 1]
    const cells = this.heads.length / 2 - 1
    if (this.searchesLeft >= 0) this.searchesLeft = (this.indices.length / 3) * SEARCHES_PER_FACE
    this.lowX = min[0]
    this.lowZ = min[2]
    this.perMetre = Math.min(Math.sqrt(cells / (width * height)), cells / (width + height))
    this.columns = Math.floor(width * this.perMetre) + 1
    this.rows = Math.floor(height * this.perMetre) + 1
    this.firstRow = focus ? Math.floor((focus.min[2] - FOCUS_MARGIN - this.lowZ) * this.perMetre) : 0
    this.lastRow = focus ? Math.floor((focus.max[2] + FOCUS_MARGIN - this.lowZ) * this.perMetre) : this.rows
    this.placeVertices()
    while (!this.fillCells()) this.entries = new Int32Array(this.entries.length * 2)
    this.rims.forEach((rim, i) => {
      const bounds = boundsOf(gather(this.positions, 3, rim))
      const halves = bounds.max.map((high, axis) => (high - bounds.min[axis]) / 2)
      const centre = halves.map((half, axis) => bounds.min[axis] + half)
      this.rimSpheres.set([...centre, (RIM_RADII * Math.hypot(...halves)) ** 2], i * 4)
    })
  }

  /**
   * Returns the winding number: about 1 inside, 0 outside, and 2 where two parts overlap. The point is an array, since
   * V8 would allocate separate coordinates. `wayOut` may name a direction that soon leaves the mesh, to save time.
   */
  at(point: Float64Array, wayOut?: Float64Array): number {
    if (this.queriesLeft === 0) return this.fromGrid(point)
    const { corners } = this.bvh.boxes
    const way = (wayOut === undefined ? point[1] * 2 - corners[1] - corners[4] : wayOut[1]) < 0 ? -1 : 1
    const winding = this.crossings(this.listFacesOnRay(point, way), point, way)
    if (--this.queriesLeft === 0) this.fillGrid(this.focus)
    return winding
  }

  /** Lists in `entries` the faces of the leaves that a ray meets, and returns the first entry. */
  private listFacesOnRay(point: Float64Array, way: number): number {
    const { entries } = this
    const { boxes, tree } = this.bvh
    const { corners, isClosed } = boxes
    const { nodes, faces } = tree
    const x = point[0] + NUDGE_X
    const y = point[1] * way
    const z = point[2] + NUDGE_Z
    const farSide = way > 0 ? 4 : 1
    let head = -1
    let used = 0
    pending[0] = 0
    for (let top = 1; top > 0; ) {
      const node = pending[--top]
      const first = nodes[node * 2]
      const count = nodes[node * 2 + 1]
      for (let i = first; i < first + count; i++) {
        entries[used] = faces[i] * 3
        entries[used + 1] = head
        head = used
        used += 2
      }
      if (count > 0) continue
      if (isClosed[node] !== 0) boxes.open(node)
      for (let child = first; child < first + 2; child++) {
        const box = child * 6
        pending[top] = child
        top +=
          +(corners[box] <= x) &
          +(corners[box + 3] >= x) &
          +(corners[box + 2] <= z) &
          +(corners[box + 5] >= z) &
          +(corners[box + farSide] * way >= y)
      }
    }
    return head
  }

  private fromGrid(point: Float64Array): number {
    const x = point[0] + NUDGE_X
    const y = point[1]
    const z = point[2] + NUDGE_Z
    const column = (x - this.lowX) * this.perMetre
    const row = (z - this.lowZ) * this.perMetre
    let way = 1
    let winding = 0
    if (column >= 0 && row >= 0 && column < this.columns && row < this.rows) {
      if (row < this.firstRow || row >= this.lastRow + 1) this.fillGrid()
      const cell = (row | 0) * this.columns + (column | 0)
      const front = this.depths[cell * 2]
      const back = this.depths[cell * 2 + 1]
      if (y + y < front + back) way = -1
      if (y > front && y < back) {
        winding = this.crossings(this.heads[cell], point, way)
        if (this.searchesLeft >= 0 && --this.searchesLeft < 0) this.refine()
      }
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

  private refine(): void {
    this.heads = new Int32Array(this.heads.length * REFINEMENT)
    this.depths = new Float32Array(this.heads.length * 2)
    this.entries = new Int32Array(this.entries.length * REFINEMENT)
    this.fillGrid()
  }

  private crossings(head: number, point: Float64Array, way: number): number {
    const x = point[0] + NUDGE_X
    const y = point[1]
    const z = point[2] + NUDGE_Z
    const { positions, indices, entries } = this
    let sum = 0
    for (let entry = head; entry >= 0; entry = entries[entry + 1]) {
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
    const { positions } = this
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

  private placeVertices(): void {
    const { positions, places, lowX, lowZ, perMetre } = this
    for (let vertex = 0; vertex * 2 < places.length; vertex++) {
      places[vertex * 2] = (positions[vertex * 3] - lowX) * perMetre
      places[vertex * 2 + 1] = (positions[vertex * 3 + 2] - lowZ) * perMetre
    }
  }

  /** Lists each face in the cells that its bounds touch. False when `entries` is too short. */
  private fillCells(): boolean {
    const { positions, indices, heads, depths, entries, places, columns, firstRow, lastRow } = this
    heads.fill(-1)
    depths.fill(0)
    let used = 0
    for (let corner = 0; corner < indices.length; corner += 3) {
      const a = indices[corner]
      const b = indices[corner + 1]
      const c = indices[corner + 2]
      const bottom = lesserWhole(lesserWhole(places[a * 2 + 1], places[b * 2 + 1]), places[c * 2 + 1])
      const top = greaterWhole(greaterWhole(places[a * 2 + 1], places[b * 2 + 1]), places[c * 2 + 1])
      if (top < firstRow || bottom > lastRow) continue
      const left = lesserWhole(lesserWhole(places[a * 2], places[b * 2]), places[c * 2])
      const right = greaterWhole(greaterWhole(places[a * 2], places[b * 2]), places[c * 2])
      if (used + (right - left + 1) * (top - bottom + 1) * 2 > entries.length) return false
      const front = lesser(lesser(positions[a * 3 + 1], positions[b * 3 + 1]), positions[c * 3 + 1])
      const back = greater(greater(positions[a * 3 + 1], positions[b * 3 + 1]), positions[c * 3 + 1])
      for (let row = bottom * columns; row <= top * columns; row += columns) {
        for (let cell = row + left; cell <= row + right; cell++) {
          const next = heads[cell]
          depths[cell * 2] = next < 0 ? front : lesser(front, depths[cell * 2])
          depths[cell * 2 + 1] = next < 0 ? back : greater(back, depths[cell * 2 + 1])
          heads[cell] = used
          entries[used++] = corner
          entries[used++] = next
        }
      }
    }
    return true
  }
}
