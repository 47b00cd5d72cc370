import { gather } from '../../core/geometry/cloth'
import { boundsOf } from '../../core/geometry/mesh'

const MAX_NODES = 4_000_000

/**
 * Moves `positions` by a smooth field that approximates the pushes at the vertices in `sources`, and fades out over
 * two cells. The field belongs to space, not to the mesh, so folds, shells and loose trims move together and never cross.
 */
export function spreadPushes(
  positions: Float32Array,
  pushes: Float32Array,
  sources: number[],
  cellSize: number,
  isMovable: Uint8Array,
): void {
  const lattice = new Lattice(gather(positions, 3, sources), cellSize)
  for (const vertex of sources) lattice.splat(positions, pushes, vertex)
  for (let vertex = 0; vertex < isMovable.length; vertex++) if (isMovable[vertex]) lattice.move(positions, vertex)
}

class Lattice {
  private readonly low: Float64Array
  private readonly counts: Int32Array
  private readonly perMetre: number
  /** For each node: the weighted sum of its pushes, then the sum of their weights. */
  private readonly nodes: Float32Array
  /** From a cell's first node to each of its eight. */
  private readonly steps: Int32Array
  /** On each axis, how much of the point last located belongs to its cell's low side, and to its high side. */
  private readonly parts = new Float64Array(6)

  constructor(points: Float32Array, cellSize: number) {
    const { min, max } = boundsOf(points)
    const volume = max.reduce((product, high, axis) => product * (high - min[axis] + 4 * cellSize), 1)
    const size = Math.max(cellSize, Math.cbrt(volume / MAX_NODES))
    this.perMetre = 1 / size
    this.low = Float64Array.from(min, (value) => value - 1.5 * size)
    this.counts = Int32Array.from(max, (high, axis) => (high - this.low[axis]) / size + 3)
    const [columns, rows] = this.counts
    this.steps = new Int32Array(8).map(
      (_, corner) => (((corner >> 2) * rows + ((corner >> 1) & 1)) * columns + (corner & 1)) * 4,
    )
    this.nodes = new Float32Array(this.counts[0] * this.counts[1] * this.counts[2] * 4)
  }

  /** Long pushes outweigh short ones, so that a node comes near the most that its cloth needs. */
  splat(positions: Float32Array, pushes: Float32Array, vertex: number): void {
    const cell = this.locate(positions, vertex)
    const x = pushes[vertex * 3]
    const y = pushes[vertex * 3 + 1]
    const z = pushes[vertex * 3 + 2]
    for (let corner = 0; corner < 8; corner++) {
      const weight = this.shareOf(corner) * (x * x + y * y + z * z) * 1e6
      const node = cell + this.steps[corner]
      this.nodes[node] += x * weight
      this.nodes[node + 1] += y * weight
      this.nodes[node + 2] += z * weight
      this.nodes[node + 3] += weight
    }
  }

  move(positions: Float32Array, vertex: number): void {
    const cell = this.locate(positions, vertex)
    if (cell < 0) return
    const { nodes, steps } = this
    for (let corner = 0; corner < 8; corner++) {
      const node = cell + steps[corner]
      if (nodes[node + 3] === 0) continue
      const scale = this.shareOf(corner) / nodes[node + 3]
      positions[vertex * 3] += nodes[node] * scale
      positions[vertex * 3 + 1] += nodes[node + 1] * scale
      positions[vertex * 3 + 2] += nodes[node + 2] * scale
    }
  }

  /** The first node of the vertex's cell, or -1 outside the lattice. */
  private locate(positions: Float32Array, vertex: number): number {
    const { low, counts, perMetre, parts } = this
    let cell = 0
    for (let axis = 2; axis >= 0; axis--) {
      const place = (positions[vertex * 3 + axis] - low[axis]) * perMetre
      if (place < 0 || place >= counts[axis] - 1) return -1
      cell = cell * counts[axis] + (place | 0)
      parts[axis * 2 + 1] = place - (place | 0)
      parts[axis * 2] = 1 - parts[axis * 2 + 1]
    }
    return cell * 4
  }

  private shareOf(corner: number): number {
    const { parts } = this
    return parts[corner & 1] * parts[2 + ((corner >> 1) & 1)] * parts[4 + (corner >> 2)]
  }
}
