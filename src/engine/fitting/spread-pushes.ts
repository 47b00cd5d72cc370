import { gather } from '../geometry/cloth'
import { boundsOf } from '../geometry/mesh'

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
  /** The eight nodes round the point last located, and its share of each. */
  private readonly corners = new Int32Array(8)
  private readonly shares = new Float64Array(8)

  constructor(points: Float32Array, cellSize: number) {
    const { min, max } = boundsOf(points)
    const volume = max.reduce((product, high, axis) => product * (high - min[axis] + 4 * cellSize), 1)
    const size = Math.max(cellSize, Math.cbrt(volume / MAX_NODES))
    this.perMetre = 1 / size
    this.low = Float64Array.from(min, (value) => value - 1.5 * size)
    this.counts = Int32Array.from(max, (high, axis) => (high - this.low[axis]) / size + 3)
    this.nodes = new Float32Array(this.counts[0] * this.counts[1] * this.counts[2] * 4)
  }

  /** Long pushes outweigh short ones, so that a node comes near the most that its cloth needs. */
  splat(positions: Float32Array, pushes: Float32Array, vertex: number): void {
    this.locate(positions, vertex)
    const x = pushes[vertex * 3]
    const y = pushes[vertex * 3 + 1]
    const z = pushes[vertex * 3 + 2]
    for (let corner = 0; corner < 8; corner++) {
      const weight = this.shares[corner] * (x * x + y * y + z * z) * 1e6
      const node = this.corners[corner]
      this.nodes[node] += x * weight
      this.nodes[node + 1] += y * weight
      this.nodes[node + 2] += z * weight
      this.nodes[node + 3] += weight
    }
  }

  move(positions: Float32Array, vertex: number): void {
    if (!this.locate(positions, vertex)) return
    const { nodes } = this
    for (let corner = 0; corner < 8; corner++) {
      const node = this.corners[corner]
      if (nodes[node + 3] === 0) continue
      const scale = this.shares[corner] / nodes[node + 3]
      positions[vertex * 3] += nodes[node] * scale
      positions[vertex * 3 + 1] += nodes[node + 1] * scale
      positions[vertex * 3 + 2] += nodes[node + 2] * scale
    }
  }

  private locate(positions: Float32Array, vertex: number): boolean {
    const { low, counts, perMetre } = this
    const x = (positions[vertex * 3] - low[0]) * perMetre
    const y = (positions[vertex * 3 + 1] - low[1]) * perMetre
    const z = (positions[vertex * 3 + 2] - low[2]) * perMetre
    if (x < 0 || y < 0 || z < 0 || x >= counts[0] - 1 || y >= counts[1] - 1 || z >= counts[2] - 1) return false
    const partX = x - (x | 0)
    const partY = y - (y | 0)
    const partZ = z - (z | 0)
    for (let corner = 0; corner < 8; corner++) {
      const i = corner & 1
      const j = (corner >> 1) & 1
      const k = corner >> 2
      this.corners[corner] = ((((z | 0) + k) * counts[1] + (y | 0) + j) * counts[0] + (x | 0) + i) * 4
      this.shares[corner] = (i ? partX : 1 - partX) * (j ? partY : 1 - partY) * (k ? partZ : 1 - partZ)
    }
    return true
  }
}
