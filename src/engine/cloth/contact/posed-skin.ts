/**
 * An obstacle in one pose at a time, searched by walking its edges. A walk stays on the limb where it starts, so it
 * finds that limb's skin even where another limb is nearer or overlaps it. Nothing is rebuilt for a new pose.
 */
import { mat4 } from 'gl-matrix'
import { INFLUENCES, type Vec3, type Wearer } from '../../../shared/model'
import type { Deformer } from '../../core/geometry/deformer'
import { vertexNormals } from '../../core/geometry/mesh'
import { matrixAt } from '../../core/geometry/rig'
import { type Adjacency, adjacencyOf, distanceBetween } from '../../core/geometry/topology'
import { nearestInSegment, type Segment } from './segments'

/** A segment's grid has cells of this size, and reaches this far from its skin, in metres. */
const CELL = 0.02
const REACH = 0.055
/** Skin is buried when the point this many metres over it is this many inside other skin. */
const BURIED_DEPTH = 0.003
const LIFT = 0.006
const UNKNOWN = -2
/** Skin whose normal has turned farther than this cosine from its bone's lies in a fold that skinning has crushed. */
const FOLDED_COSINE = 0

/** For each cell round a segment at rest: the nearest vertex, -1 when that is out of reach, or `UNKNOWN`. */
interface Grid {
  cells: Int32Array
  columns: number
  rows: number
  layers: number
}

export class PosedSkin {
  readonly positions: Float32Array
  /** Valid for a vertex once `walk` has returned it in this pose. */
  readonly normals: Float32Array
  /** The point that the queries are about. */
  readonly point = new Float64Array(3)
  /** For each vertex, its longest edge, squared. */
  private readonly spans: Float32Array
  private readonly restNormals: Float32Array
  private readonly adjacency: Adjacency
  private readonly faceStarts: Uint32Array
  private readonly faces: Uint32Array
  private readonly grids: Grid[]
  /** For each segment, the matrix from this pose to its grid's cells. */
  private readonly toCells: Float64Array
  private matrices: Float64Array = new Float64Array()
  private readonly hasNormal: Uint8Array
  /** 0 until it is known, then 1 for skin that is open and 2 for skin that is buried. */
  private readonly burial: Uint8Array

  constructor(
    private readonly obstacle: Wearer,
    private readonly segments: Segment[],
  ) {
    const { mesh } = obstacle
    const count = mesh.positions.length / 3
    this.positions = mesh.positions.slice()
    this.restNormals = vertexNormals(mesh)
    this.normals = new Float32Array(count * 3)
    this.hasNormal = new Uint8Array(count)
    this.burial = new Uint8Array(count)
    this.adjacency = adjacencyOf(mesh)
    const { starts, neighbours } = this.adjacency
    this.spans = new Float32Array(count).map((_, vertex) =>
      neighbours
        .subarray(starts[vertex], starts[vertex + 1])
        .reduce((most, other) => Math.max(most, distanceBetween(mesh.positions, vertex, other) ** 2), 0),
    )
    this.faceStarts = new Uint32Array(count + 1)
    this.faces = new Uint32Array(mesh.indices.length)
    for (const vertex of mesh.indices) this.faceStarts[vertex]++
    for (let vertex = 1; vertex <= count; vertex++) this.faceStarts[vertex] += this.faceStarts[vertex - 1]
    for (let corner = 0; corner < mesh.indices.length; corner++)
      this.faces[--this.faceStarts[mesh.indices[corner]]] = corner / 3
    this.toCells = new Float64Array(segments.length * 16)
    this.grids = segments.map(({ bounds: { min, max } }) => {
      const [columns, rows, layers] = max.map((high, axis) => Math.ceil((high - min[axis] + 2 * REACH) / CELL))
      return { cells: new Int32Array(columns * rows * layers).fill(UNKNOWN), columns, rows, layers }
    })
  }

  setPose(deformer: Deformer): void {
    deformer.mesh(this.obstacle.mesh, this.positions)
    this.matrices = deformer.matrices
    this.hasNormal.fill(0)
    this.burial.fill(0)
    for (const [index, { bone, bounds }] of this.segments.entries()) {
      const matrix = matrixAt(this.toCells, index)
      const [x, y, z] = bounds.min
      mat4.translate(matrix, matrixAt(deformer.matrices, bone), [x - REACH, y - REACH, z - REACH])
      mat4.invert(matrix, mat4.scale(matrix, matrix, [CELL, CELL, CELL]))
    }
  }

  /** A vertex of the segment from which to walk to `point`, or -1 if the point is well clear of the segment. */
  startIn(segment: number): number {
    const { toCells, point } = this
    const { cells, columns, rows, layers } = this.grids[segment]
    const m = segment * 16
    const column = toCells[m] * point[0] + toCells[m + 4] * point[1] + toCells[m + 8] * point[2] + toCells[m + 12]
    if (!(column >= 0 && column < columns)) return -1
    const row = toCells[m + 1] * point[0] + toCells[m + 5] * point[1] + toCells[m + 9] * point[2] + toCells[m + 13]
    const layer = toCells[m + 2] * point[0] + toCells[m + 6] * point[1] + toCells[m + 10] * point[2] + toCells[m + 14]
    if (!(row >= 0 && row < rows && layer >= 0 && layer < layers)) return -1
    const cell = ((layer | 0) * rows + (row | 0)) * columns + (column | 0)
    if (cells[cell] === UNKNOWN) cells[cell] = this.nearestToCell(segment, column | 0, row | 0, layer | 0)
    return cells[cell]
  }

  /**
   * Turns `directions[index]` from rest into this pose, with the weights of a skin vertex, and writes it as a unit
   * vector.
   */
  turn(vertex: number, directions: Float32Array, index: number, target: Float64Array): void {
    const { matrices } = this
    const { joints, weights } = this.obstacle.mesh.skin
    const dx = directions[index * 3]
    const dy = directions[index * 3 + 1]
    const dz = directions[index * 3 + 2]
    let x = 0
    let y = 0
    let z = 0
    for (let slot = vertex * INFLUENCES; slot < (vertex + 1) * INFLUENCES && weights[slot] > 0; slot++) {
      const m = joints[slot] * 16
      x += weights[slot] * (matrices[m] * dx + matrices[m + 4] * dy + matrices[m + 8] * dz)
      y += weights[slot] * (matrices[m + 1] * dx + matrices[m + 5] * dy + matrices[m + 9] * dz)
      z += weights[slot] * (matrices[m + 2] * dx + matrices[m + 6] * dy + matrices[m + 10] * dz)
    }
    const scale = 1 / (Math.sqrt(x * x + y * y + z * z) + 1e-9)
    target[0] = x * scale
    target[1] = y * scale
    target[2] = z * scale
  }

  /** The side of a bone's skin that a point is on at rest, as a unit direction in this pose. */
  sideOf(bone: number, at: Vec3): Vec3 | undefined {
    const segment = this.segments.findIndex((own) => own.bone === bone)
    if (segment < 0) return undefined
    const side = new Float64Array(3)
    const vertex = nearestInSegment(this.segments[segment], ...at)
    this.turn(vertex, this.restNormals, vertex, side)
    return [side[0], side[1], side[2]]
  }

  /** Goes from vertex to vertex for as long as that leads nearer to `point`. */
  walk(start: number): number {
    const { positions, point } = this
    const { starts, neighbours } = this.adjacency
    const x = point[0]
    const y = point[1]
    const z = point[2]
    let nearest = start
    let least =
      (positions[start * 3] - x) ** 2 + (positions[start * 3 + 1] - y) ** 2 + (positions[start * 3 + 2] - z) ** 2
    for (let from = -1; from !== nearest; ) {
      from = nearest
      for (let link = starts[from], end = starts[from + 1]; link < end; link++) {
        const at = neighbours[link] * 3
        const dx = positions[at] - x
        const dy = positions[at + 1] - y
        const dz = positions[at + 2] - z
        const squared = dx * dx + dy * dy + dz * dz
        if (squared >= least) continue
        least = squared
        nearest = neighbours[link]
      }
    }
    if (this.hasNormal[nearest] === 0) this.findNormal(nearest)
    return nearest
  }

  /**
   * How far `point` is above the tangent plane at a vertex, which is no more than its clearance where skin is convex.
   * Infinity for a point that is under that plane but off to the side, as beyond the hem of an inner garment.
   */
  heightOver(vertex: number): number {
    const { positions, normals, point } = this
    const x = point[0] - positions[vertex * 3]
    const y = point[1] - positions[vertex * 3 + 1]
    const z = point[2] - positions[vertex * 3 + 2]
    const height = x * normals[vertex * 3] + y * normals[vertex * 3 + 1] + z * normals[vertex * 3 + 2]
    return x * x + y * y + z * z > this.spans[vertex] + 2 * height * height ? Infinity : height
  }

  /** Whether a vertex that `walk` gave lies in a crushed fold or inside another limb, where nobody can see it. */
  isBuried(vertex: number): boolean {
    if (this.burial[vertex] === 0) {
      const { point } = this
      const x = point[0]
      const y = point[1]
      const z = point[2]
      this.burial[vertex] = this.isFolded(vertex) || this.isInsideAnother(vertex) ? 2 : 1
      point[0] = x
      point[1] = y
      point[2] = z
    }
    return this.burial[vertex] === 2
  }

  private isFolded(vertex: number): boolean {
    const { matrices, restNormals, normals } = this
    const { joints, weights } = this.obstacle.mesh.skin
    let cosine = 0
    for (let slot = vertex * INFLUENCES; slot < (vertex + 1) * INFLUENCES; slot++) {
      for (let column = 0; column < 3; column++) {
        const m = joints[slot] * 16 + column * 4
        const along =
          matrices[m] * normals[vertex * 3] +
          matrices[m + 1] * normals[vertex * 3 + 1] +
          matrices[m + 2] * normals[vertex * 3 + 2]
        cosine += weights[slot] * along * restNormals[vertex * 3 + column]
      }
    }
    return cosine < FOLDED_COSINE
  }

  private isInsideAnother(vertex: number): boolean {
    const { point, positions, normals } = this
    for (let axis = 0; axis < 3; axis++) point[axis] = positions[vertex * 3 + axis] + LIFT * normals[vertex * 3 + axis]
    for (let segment = 0; segment < this.segments.length; segment++) {
      const start = this.startIn(segment)
      const other = start < 0 ? vertex : this.walk(start)
      if (other !== vertex && this.heightOver(other) < -BURIED_DEPTH) return true
    }
    return false
  }

  private findNormal(vertex: number): void {
    const { positions, faces, faceStarts, normals } = this
    const { indices } = this.obstacle.mesh
    let x = 0
    let y = 0
    let z = 0
    for (let i = faceStarts[vertex]; i < faceStarts[vertex + 1]; i++) {
      const a = indices[faces[i] * 3] * 3
      const b = indices[faces[i] * 3 + 1] * 3
      const c = indices[faces[i] * 3 + 2] * 3
      const abX = positions[b] - positions[a]
      const abY = positions[b + 1] - positions[a + 1]
      const abZ = positions[b + 2] - positions[a + 2]
      const acX = positions[c] - positions[a]
      const acY = positions[c + 1] - positions[a + 1]
      const acZ = positions[c + 2] - positions[a + 2]
      x += abY * acZ - abZ * acY
      y += abZ * acX - abX * acZ
      z += abX * acY - abY * acX
    }
    const scale = 1 / (Math.sqrt(x * x + y * y + z * z) + 1e-20)
    normals[vertex * 3] = x * scale
    normals[vertex * 3 + 1] = y * scale
    normals[vertex * 3 + 2] = z * scale
    this.hasNormal[vertex] = 1
  }

  private nearestToCell(segment: number, column: number, row: number, layer: number): number {
    const { min } = this.segments[segment].bounds
    const x = min[0] - REACH + (column + 0.5) * CELL
    const y = min[1] - REACH + (row + 0.5) * CELL
    const z = min[2] - REACH + (layer + 0.5) * CELL
    const vertex = nearestInSegment(this.segments[segment], x, y, z)
    const { positions } = this.obstacle.mesh
    const { restNormals } = this
    const dx = x - positions[vertex * 3]
    const dy = y - positions[vertex * 3 + 1]
    const dz = z - positions[vertex * 3 + 2]
    const distance = Math.sqrt(dx * dx + dy * dy + dz * dz)
    const height = dx * restNormals[vertex * 3] + dy * restNormals[vertex * 3 + 1] + dz * restNormals[vertex * 3 + 2]
    return distance < REACH || height < -0.8 * distance ? vertex : -1
  }
}
