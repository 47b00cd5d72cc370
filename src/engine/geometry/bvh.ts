import type { Mesh } from '../../shared/model'
import { greater, lesser } from './branchless'
import { type BvhTree, buildTree, MAX_DEPTH } from './bvh-tree'
import { nearerOnFace, rayToFace, type SurfacePoint } from './triangle'

const pendingNodes = new Uint32Array(MAX_DEPTH + 1)
const pendingGaps = new Float64Array(MAX_DEPTH + 1)

/** Nearest-point and ray queries on a mesh. After its positions change in place, call `refit`. */
export class Bvh {
  /** Six numbers a node: its low corner, then its high one. */
  private readonly boxes: Float32Array
  /** The face that the last `raycast` hit. */
  rayFace = -1

  /** Pass the `tree` of another pose of the same mesh to save building one. */
  constructor(
    readonly mesh: Mesh,
    readonly tree: BvhTree = buildTree(mesh),
  ) {
    this.boxes = new Float32Array(tree.nodes.length * 3)
    this.refit()
  }

  refit(): void {
    const { boxes } = this
    const { nodes, faces } = this.tree
    const { positions, indices } = this.mesh
    for (let node = nodes.length / 2 - 1; node >= 0; node--) {
      const first = nodes[node * 2]
      const count = nodes[node * 2 + 1]
      if (count > 0) {
        fitLeaf(boxes, node * 6, positions, indices, faces, first, first + count)
        continue
      }
      for (let axis = 0; axis < 3; axis++) {
        const left = first * 6 + axis
        boxes[node * 6 + axis] = lesser(boxes[left], boxes[left + 6])
        boxes[node * 6 + axis + 3] = greater(boxes[left + 3], boxes[left + 9])
      }
    }
  }

  /**
   * Finds the mesh's nearest point within `reach` and writes it to `hit`; false if there is none. Faces marked in
   * `skipped` are passed over. The face already in `hit` is tried first, which makes a run of nearby queries quick.
   */
  closest(x: number, y: number, z: number, reach: number, hit: SurfacePoint, skipped?: Uint8Array): boolean {
    const { boxes } = this
    const { nodes, faces } = this.tree
    const { positions, indices } = this.mesh
    const limit = reach * reach
    let best = limit
    if (hit.face >= 0 && hit.face < faces.length && !skipped?.[hit.face]) {
      best = Math.min(best, nearerOnFace(positions, indices, hit.face, x, y, z, best, hit))
    }
    let pending = nodes.length > 0 ? 1 : 0
    pendingNodes[0] = 0
    pendingGaps[0] = 0
    while (pending > 0) {
      if (pendingGaps[--pending] >= best) continue
      const node = pendingNodes[pending]
      const first = nodes[node * 2]
      const count = nodes[node * 2 + 1]
      if (count > 0) {
        for (let i = first; i < first + count; i++) {
          if (skipped !== undefined && skipped[faces[i]] !== 0) continue
          const squared = nearerOnFace(positions, indices, faces[i], x, y, z, best, hit)
          if (squared < best) best = squared
        }
        continue
      }
      const left = squaredGap(boxes, first * 6, x, y, z)
      const right = squaredGap(boxes, first * 6 + 6, x, y, z)
      const leftFirst = left < right
      pendingNodes[pending] = leftFirst ? first + 1 : first
      pendingGaps[pending++] = leftFirst ? right : left
      pendingNodes[pending] = leftFirst ? first : first + 1
      pendingGaps[pending++] = leftFirst ? left : right
    }
    if (best >= limit) return false
    hit.distance = Math.sqrt(best)
    return true
  }

  /** The distance along a unit direction to the first face within `reach`, from either side, or Infinity. */
  raycast(x: number, y: number, z: number, dx: number, dy: number, dz: number, reach: number): number {
    const { boxes } = this
    const { nodes, faces } = this.tree
    const { positions, indices } = this.mesh
    // A finite inverse keeps 0 x Infinity out of the slab test.
    const inverseX = 1 / (dx === 0 ? 1e-30 : dx)
    const inverseY = 1 / (dy === 0 ? 1e-30 : dy)
    const inverseZ = 1 / (dz === 0 ? 1e-30 : dz)
    const nearX = dx < 0 ? 3 : 0
    const nearY = dy < 0 ? 4 : 1
    const nearZ = dz < 0 ? 5 : 2
    let best = reach
    let found = false
    let pending = nodes.length > 0 ? 1 : 0
    pendingNodes[0] = 0
    while (pending > 0) {
      const node = pendingNodes[--pending]
      const box = node * 6
      let enter = (boxes[box + nearX] - x) * inverseX
      let leave = (boxes[box + 3 - nearX] - x + 1e-30) * inverseX
      const enterY = (boxes[box + nearY] - y) * inverseY
      const leaveY = (boxes[box + 5 - nearY] - y + 1e-30) * inverseY
      const enterZ = (boxes[box + nearZ] - z) * inverseZ
      const leaveZ = (boxes[box + 7 - nearZ] - z + 1e-30) * inverseZ
      if (enterY > enter) enter = enterY
      if (enterZ > enter) enter = enterZ
      if (leaveY < leave) leave = leaveY
      if (leaveZ < leave) leave = leaveZ
      if (enter > leave + 1e-9 || enter > best || leave < 0) continue
      const first = nodes[node * 2]
      const count = nodes[node * 2 + 1]
      if (count === 0) {
        pendingNodes[pending++] = first
        pendingNodes[pending++] = first + 1
      }
      for (let i = first; i < first + count; i++) {
        const distance = rayToFace(positions, indices, faces[i], x, y, z, dx, dy, dz)
        if (distance >= best) continue
        best = distance
        found = true
        this.rayFace = faces[i]
      }
    }
    return found ? best : Infinity
  }
}

function fitLeaf(
  boxes: Float32Array,
  box: number,
  positions: Float32Array,
  indices: Uint32Array,
  faces: Uint32Array,
  start: number,
  end: number,
): void {
  const seed = indices[faces[start] * 3] * 3
  let lowX = positions[seed]
  let lowY = positions[seed + 1]
  let lowZ = positions[seed + 2]
  let highX = lowX
  let highY = lowY
  let highZ = lowZ
  for (let i = start; i < end; i++) {
    for (let corner = faces[i] * 3, last = corner + 3; corner < last; corner++) {
      const vertex = indices[corner] * 3
      const x = positions[vertex]
      const y = positions[vertex + 1]
      const z = positions[vertex + 2]
      lowX = lesser(lowX, x)
      lowY = lesser(lowY, y)
      lowZ = lesser(lowZ, z)
      highX = greater(highX, x)
      highY = greater(highY, y)
      highZ = greater(highZ, z)
    }
  }
  boxes[box] = lowX
  boxes[box + 1] = lowY
  boxes[box + 2] = lowZ
  boxes[box + 3] = highX
  boxes[box + 4] = highY
  boxes[box + 5] = highZ
}

/** Without branches: `t + |t|` is twice the positive part of `t`. */
function squaredGap(boxes: Float32Array, box: number, x: number, y: number, z: number): number {
  const belowX = boxes[box] - x
  const belowY = boxes[box + 1] - y
  const belowZ = boxes[box + 2] - z
  const aboveX = x - boxes[box + 3]
  const aboveY = y - boxes[box + 4]
  const aboveZ = z - boxes[box + 5]
  const gapX = belowX + Math.abs(belowX) + (aboveX + Math.abs(aboveX))
  const gapY = belowY + Math.abs(belowY) + (aboveY + Math.abs(aboveY))
  const gapZ = belowZ + Math.abs(belowZ) + (aboveZ + Math.abs(aboveZ))
  return (gapX * gapX + gapY * gapY + gapZ * gapZ) / 4
}
