/**
 * Tight bounds for the nodes and faces of a hierarchy: discrete oriented polytopes (Klosowski et al. 1998) over the
 * three axes and the six diagonals between them. Boxes round cloth overlap boxes round the skin under it nearly
 * everywhere, and these seldom do.
 *
 * A DOP is six integers, each packing three 9-bit distances with a spare bit above each, so that one addition compares
 * three directions. The first three integers hold the distances up from the low ends of the directions' ranges, and the
 * last three the distances down from the high ends. Distances are clamped, so the bounds hold outside the ranges too.
 */
import { greater, lesser } from './branchless'
import type { Bvh } from './bvh'
import type { BvhTree } from './bvh-tree'

export const DOP_SIZE = 6
const STEPS = 511
const SPARE_BITS = 0x20080200
const ALL_STEPS = 0x1ff7fdff

/**
 * Returns a bit for each of the `count` DOPs of `run` from number `first` on, which is set if it overlaps number `one`
 * of `dops`.
 */
export function overlapsInRun(dops: Int32Array, one: number, run: Int32Array, first: number, count: number): number {
  const at = one * DOP_SIZE
  const lowAxes = dops[at]
  const lowSums = dops[at + 1]
  const lowDifferences = dops[at + 2]
  const highAxes = dops[at + 3]
  const highSums = dops[at + 4]
  const highDifferences = dops[at + 5]
  let bits = 0
  for (let i = 0, j = first * DOP_SIZE; i < count; i++, j += DOP_SIZE) {
    const low = (lowAxes + run[j + 3]) | (lowSums + run[j + 4]) | (lowDifferences + run[j + 5])
    const high = (highAxes + run[j]) | (highSums + run[j + 1]) | (highDifferences + run[j + 2])
    bits |= +(((low | high) & SPARE_BITS) === 0) << i
  }
  return bits
}

/** 1 if the DOPs that start at `i` and `j` overlap, and 0 if not. */
export function dopsOverlap(a: Int32Array, i: number, b: Int32Array, j: number): number {
  const low = (a[i] + b[j + 3]) | (a[i + 1] + b[j + 4]) | (a[i + 2] + b[j + 5])
  const high = (b[j] + a[i + 3]) | (b[j + 1] + a[i + 4]) | (b[j + 2] + a[i + 5])
  return +(((low | high) & SPARE_BITS) === 0)
}

/** Writes at `to` the DOP round those that start at `i` and `j` of the same array. */
export function joinDops(dops: Int32Array, i: number, j: number, to: number): void {
  for (let word = 0; word < DOP_SIZE; word++) dops[to + word] = leastOf(dops[i + word], dops[j + word])
}

/** The lesser of each of the three packed distances. */
function leastOf(a: number, b: number): number {
  const notLess = ((a | SPARE_BITS) - b) & SPARE_BITS
  return a ^ ((a ^ b) & (notLess - (notLess >> 9)))
}

/** The DOPs of one pose of a mesh. Those within a cluster are fitted only when a query enters it. */
export class DopTree {
  /** The DOPs of the nodes, of the entries of `tree.faces` from `firstFace`, and then of the vertices. */
  readonly dops: Int32Array
  readonly firstFace: number
  /** For each node, whether it is a cluster's root that `open` has yet to fit. */
  readonly isClosed: Uint8Array
  readonly nodes: Int32Array
  readonly tree: BvhTree
  positions: Float32Array
  private readonly firstVertex: number
  readonly leafCorners: Uint32Array
  /** The middle of the ranges, then the steps a metre along the axes and along the diagonals. */
  private readonly ranges = new Float64Array(5)
  private readonly point = new Float64Array(3)

  constructor({ tree, mesh }: Bvh) {
    this.tree = tree
    this.nodes = tree.nodes
    this.leafCorners = tree.leafCorners
    this.positions = mesh.positions
    this.firstFace = tree.parents.length
    this.firstVertex = this.firstFace + tree.faces.length
    this.dops = new Int32Array((this.firstVertex + mesh.positions.length / 3) * DOP_SIZE)
    this.isClosed = new Uint8Array(this.firstFace)
  }

  /** Takes a pose of the same mesh. Two trees can be compared once each is refitted with the other's mesh as `beside`. */
  refit(own: Bvh, beside: Bvh): void {
    const { dops, point, isClosed } = this
    const { crown, runs } = this.tree
    const { corners } = own.boxes
    this.positions = own.mesh.positions
    this.spanOverlap(corners, beside.boxes.corners)
    for (let i = 0; i < crown.length; i++) {
      const node = crown[i]
      const at = node * DOP_SIZE
      // A box's two extreme corners bound the axes and their sums. The differences are left unbounded.
      for (let axis = 0; axis < 3; axis++) point[axis] = corners[node * 6 + axis]
      this.fitPoint(point, dops, at)
      const axes = dops[at]
      const sums = dops[at + 1]
      for (let axis = 0; axis < 3; axis++) point[axis] = corners[node * 6 + axis + 3]
      this.fitPoint(point, dops, at)
      dops[at] = axes
      dops[at + 1] = sums
      dops[at + 2] = 0
      dops[at + 5] = 0
      isClosed[node] = +(runs[node * 2 + 1] > 0)
    }
  }

  /** Fits everything in a cluster. */
  open(node: number): void {
    const { positions, point, dops, firstVertex } = this
    const { runs, clusterVertices } = this.tree
    this.isClosed[node] = 0
    for (let i = runs[node * 2], end = runs[node * 2 + 1]; i < end; i++) {
      const vertex = clusterVertices[i]
      point[0] = positions[vertex * 3]
      point[1] = positions[vertex * 3 + 1]
      point[2] = positions[vertex * 3 + 2]
      this.fitPoint(point, dops, (firstVertex + vertex) * DOP_SIZE)
    }
    this.fitNode(node)
  }

  /** Writes the DOP of a point. */
  fitPoint(point: Float64Array, target: Int32Array, at: number): void {
    const { ranges } = this
    const x = point[0] - ranges[0]
    const y = point[1] - ranges[1]
    const z = point[2] - ranges[2]
    const straight = ranges[3]
    const slant = ranges[4]
    const axes = stepOf(x * straight) | (stepOf(y * straight) << 10) | (stepOf(z * straight) << 20)
    const sums = stepOf((x + y) * slant) | (stepOf((y + z) * slant) << 10) | (stepOf((z + x) * slant) << 20)
    const differences = stepOf((x - y) * slant) | (stepOf((y - z) * slant) << 10) | (stepOf((z - x) * slant) << 20)
    target[at] = axes
    target[at + 1] = sums
    target[at + 2] = differences
    target[at + 3] = ALL_STEPS - axes
    target[at + 4] = ALL_STEPS - sums
    target[at + 5] = ALL_STEPS - differences
  }

  private fitNode(node: number): void {
    const { nodes, dops, leafCorners, firstFace, firstVertex } = this
    const first = nodes[node * 2]
    const count = nodes[node * 2 + 1]
    const at = node * DOP_SIZE
    if (count === 0) {
      this.fitNode(first)
      this.fitNode(first + 1)
      joinDops(dops, first * DOP_SIZE, (first + 1) * DOP_SIZE, at)
      return
    }
    for (let word = 0; word < DOP_SIZE; word++) dops[at + word] = ALL_STEPS
    for (let face = first; face < first + count; face++) {
      const a = (firstVertex + leafCorners[face * 3]) * DOP_SIZE
      const b = (firstVertex + leafCorners[face * 3 + 1]) * DOP_SIZE
      const c = (firstVertex + leafCorners[face * 3 + 2]) * DOP_SIZE
      const to = (firstFace + face) * DOP_SIZE
      for (let word = 0; word < DOP_SIZE; word++) {
        const least = leastOf(leastOf(dops[a + word], dops[b + word]), dops[c + word])
        dops[to + word] = least
        dops[at + word] = leastOf(dops[at + word], least)
      }
    }
  }

  /** Spends the steps on the part that two boxes share, so that a stray vertex of either mesh does not coarsen them. */
  private spanOverlap(a: Float32Array, b: Float32Array): void {
    const { ranges } = this
    const halves = [0, 1, 2].map((axis) => {
      const [low, high] = [greater(a[axis], b[axis]), lesser(a[axis + 3], b[axis + 3])]
      ranges[axis] = (low + high) / 2
      return Math.max(1e-6, (high - low) / 2)
    })
    halves.sort((p, q) => q - p)
    ranges[3] = (STEPS / 2 - 1) / halves[0]
    ranges[4] = (STEPS / 2 - 1) / (halves[0] + halves[1])
  }
}

const dopTrees = new WeakMap<BvhTree, DopTree>()

/** Every pose of a mesh shares one `DopTree`, which holds the pose that `crossedFaces` was last given. */
export function dopTreeOf(bvh: Bvh): DopTree {
  const dops = dopTrees.get(bvh.tree) ?? new DopTree(bvh)
  dopTrees.set(bvh.tree, dops)
  return dops
}

/** The step, from 0 to `STEPS`, of a distance in steps from the middle of its range. */
const stepOf = (distance: number): number =>
  ((Math.abs(distance + 255.75) - Math.abs(distance - 255.75)) * 0.5 + 256) | 0
