import type { Mesh } from '../../../shared/model'
import { BvhBoxes } from './bvh-boxes'
import { type BvhTree, buildTree, MAX_DEPTH } from './bvh-tree'
import { nearerOnFace, rayToFace, type SurfacePoint } from './triangle'

const pendingNodes = new Int32Array(MAX_DEPTH + 2)
const pendingGaps = new Float64Array(MAX_DEPTH + 2)
/** A box is passed over only when it is farther by more than rounding, so that a face that ties is always seen. */
const TIE_SLACK = 1 + 1e-9
const RAY_SLACK = 1e-9

/**
 * Nearest-point and ray queries on a mesh. After its positions change in place, call `refit`.
 *
 * A query starts at the node where the last of its kind ended and climbs from there, looking into each sibling on the
 * way, which makes a run of nearby queries quick. Of faces that tie, the first wins, so no answer depends on that start.
 */
export class Bvh {
  /** The face that the last `raycast` or `blocks` hit. */
  rayFace = -1
  readonly boxes: BvhBoxes
  private readonly positions: Float32Array
  private readonly indices: Uint32Array
  private readonly nodes: Int32Array
  private readonly faces: Uint32Array
  private readonly parents: Int32Array
  private readonly leafCorners: Uint32Array
  private nearestStart = 0
  private rayStart = 0

  /** Pass the `tree` of another pose of the same mesh to save building one. */
  constructor(
    readonly mesh: Mesh,
    readonly tree: BvhTree = buildTree(mesh),
  ) {
    this.boxes = new BvhBoxes(mesh, tree)
    this.positions = mesh.positions
    this.indices = mesh.indices
    this.nodes = tree.nodes
    this.faces = tree.faces
    this.parents = tree.parents
    this.leafCorners = tree.leafCorners
  }

  refit(): void {
    this.boxes.refit()
    this.nearestStart = 0
    this.rayStart = 0
  }

  /**
   * Finds the mesh's nearest point within `reach` and writes it to `hit`; false if there is none. Faces marked in
   * `skipped` are passed over.
   */
  closest(x: number, y: number, z: number, reach: number, hit: SurfacePoint, skipped?: Uint8Array): boolean {
    const { corners, isClosed } = this.boxes
    const { positions, indices, nodes, faces, parents } = this
    const limit = reach * reach
    let best = limit
    let climbed = this.nearestStart
    let first = climbed
    let last = nodes.length > 0 ? first + 1 : first
    let pending = 0
    hit.squared = limit
    for (;;) {
      const below = pending
      for (; first < last; first++) {
        // This avoids branches, since `t + |t|` is twice the positive part of `t`.
        const box = first * 6
        const belowX = corners[box] - x
        const belowY = corners[box + 1] - y
        const belowZ = corners[box + 2] - z
        const aboveX = x - corners[box + 3]
        const aboveY = y - corners[box + 4]
        const aboveZ = z - corners[box + 5]
        const gapX = belowX + Math.abs(belowX) + (aboveX + Math.abs(aboveX))
        const gapY = belowY + Math.abs(belowY) + (aboveY + Math.abs(aboveY))
        const gapZ = belowZ + Math.abs(belowZ) + (aboveZ + Math.abs(aboveZ))
        const gap = (gapX * gapX + gapY * gapY + gapZ * gapZ) * (0.25 / TIE_SLACK)
        if (gap > best) continue
        // The nearer of two children goes on top of the stack, to be searched first.
        const slot = pending > below && gap > pendingGaps[below] ? below : pending
        pendingNodes[pending] = pendingNodes[slot]
        pendingGaps[pending++] = pendingGaps[slot]
        pendingNodes[slot] = first
        pendingGaps[slot] = gap
      }
      if (pending === 0) {
        if (climbed === 0) break
        first = siblingOf(climbed)
        last = first + 1
        climbed = parents[climbed]
      } else if (pendingGaps[--pending] <= best) {
        const node = pendingNodes[pending]
        if (best === limit) this.nearestStart = node
        const count = nodes[node * 2 + 1]
        if (count === 0) {
          if (isClosed[node] !== 0) this.boxes.open(node)
          first = nodes[node * 2]
          last = first + 2
        }
        for (let i = nodes[node * 2], end = i + count; i < end; i++) {
          if (skipped !== undefined && skipped[faces[i]] !== 0) continue
          nearerOnFace(positions, indices, faces[i], x, y, z, hit)
          if (!(hit.squared < best)) continue
          best = hit.squared
          this.nearestStart = node
        }
      }
    }
    hit.distance = Math.sqrt(best)
    return best < limit
  }

  /** The distance along a unit direction to the first face within `reach`, from either side, or Infinity. */
  raycast(x: number, y: number, z: number, dx: number, dy: number, dz: number, reach: number): number {
    return this.trace(x, y, z, dx, dy, dz, reach, false)
  }

  /** Whether `raycast` would hit anything. */
  blocks(x: number, y: number, z: number, dx: number, dy: number, dz: number, reach: number): boolean {
    return this.trace(x, y, z, dx, dy, dz, reach, true) < Infinity
  }

  private trace(
    x: number,
    y: number,
    z: number,
    dx: number,
    dy: number,
    dz: number,
    reach: number,
    takesAnyFace: boolean,
  ): number {
    const { corners, isClosed } = this.boxes
    const { positions, nodes, faces, parents, leafCorners } = this
    // A finite inverse keeps 0 x Infinity out of the slab test.
    const inverseX = 1 / (dx === 0 ? 1e-30 : dx)
    const inverseY = 1 / (dy === 0 ? 1e-30 : dy)
    const inverseZ = 1 / (dz === 0 ? 1e-30 : dz)
    const nearX = dx < 0 ? 3 : 0
    const nearY = dy < 0 ? 4 : 1
    const nearZ = dz < 0 ? 5 : 2
    let best = reach
    let climbed = this.rayStart
    let pending = nodes.length > 0 ? 1 : 0
    pendingNodes[0] = climbed
    while (pending > 0 || climbed > 0) {
      let node = siblingOf(climbed)
      if (pending > 0) node = pendingNodes[--pending]
      else climbed = parents[climbed]
      const box = node * 6
      const enterX = (corners[box + nearX] - x) * inverseX
      const leaveX = (corners[box + 3 - nearX] - x + 1e-30) * inverseX
      const enterY = (corners[box + nearY] - y) * inverseY
      const leaveY = (corners[box + 5 - nearY] - y + 1e-30) * inverseY
      const enterZ = (corners[box + nearZ] - z) * inverseZ
      const leaveZ = (corners[box + 7 - nearZ] - z + 1e-30) * inverseZ
      // The slab test compares each entry with each exit without branches, which would be mispredicted.
      const beyond = best + RAY_SLACK
      const misses =
        +(enterX > leaveY + RAY_SLACK) |
        +(enterX > leaveZ + RAY_SLACK) |
        +(enterX > beyond) |
        +(leaveX < 0) |
        +(enterY > leaveX + RAY_SLACK) |
        +(enterY > leaveZ + RAY_SLACK) |
        +(enterY > beyond) |
        +(leaveY < 0) |
        +(enterZ > leaveX + RAY_SLACK) |
        +(enterZ > leaveY + RAY_SLACK) |
        +(enterZ > beyond) |
        +(leaveZ < 0)
      if (misses !== 0) continue
      if (best === reach) this.rayStart = node
      const first = nodes[node * 2]
      const count = nodes[node * 2 + 1]
      if (count === 0) {
        if (isClosed[node] !== 0) this.boxes.open(node)
        pendingNodes[pending++] = first
        pendingNodes[pending++] = first + 1
      }
      for (let i = first; i < first + count; i++) {
        const distance = rayToFace(positions, leafCorners, i, x, y, z, dx, dy, dz)
        if (distance > best || (distance === best && (best === reach || faces[i] > this.rayFace))) continue
        best = distance
        this.rayFace = faces[i]
        this.rayStart = node
        if (takesAnyFace) return distance
      }
    }
    return best < reach ? best : Infinity
  }
}

/** Children lie side by side, the first of each pair at an odd place. */
const siblingOf = (node: number): number => ((node - 1) ^ 1) + 1
