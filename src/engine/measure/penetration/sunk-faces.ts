/** The faces of cloth that reach into the body in one pose. They are few, and only they can lie under skin. */
import { MAX_DEPTH } from '../../core/geometry/bvh-tree'
import { DOP_SIZE, type DopTree, dopsOverlap, joinDops } from '../../core/geometry/dop-tree'
import { EDGE_SLACK } from '../../core/geometry/triangle'

export class SunkFaces {
  /** For each face of the cloth, whether it is sunk. The caller marks those that cut the skin. */
  readonly isSunk: Uint8Array
  /** After `gather`: how many faces it found. */
  count = 0
  /** After `next`: the face that was met, and how far along the segment, as a share of its length. */
  face = -1
  share = 0.5
  private readonly holdsSunk: Uint8Array
  /** The leaf of each entry of `tree.faces`. */
  private readonly leaves: Int32Array
  private readonly pending = new Int32Array(MAX_DEPTH + 2)
  /** The gathered faces, and those of them near the segment, as entries of `tree.faces`. */
  private readonly gathered: Int32Array
  private readonly near: Int32Array
  /** Two DOPs: that of the region or the segment, and that of a point to widen it by. */
  private readonly bounds = new Int32Array(DOP_SIZE * 2)
  private nearCount = 0

  constructor(private readonly cloth: DopTree) {
    this.isSunk = new Uint8Array(cloth.tree.faces.length)
    this.holdsSunk = new Uint8Array(cloth.tree.parents.length)
    this.leaves = new Int32Array(this.isSunk.length)
    for (let node = 0; node < this.holdsSunk.length; node++) {
      const first = cloth.nodes[node * 2]
      for (let i = first; i < first + cloth.nodes[node * 2 + 1]; i++) this.leaves[i] = node
    }
    this.gathered = new Int32Array(this.isSunk.length + 1)
    this.near = new Int32Array(this.isSunk.length + 1)
  }

  /** Call for each pose of the cloth. It adds the faces of the vertices that `isInside` marks. */
  update(isInside: Uint8Array): void {
    const { isSunk, holdsSunk, leaves } = this
    const { faces, leafCorners, parents } = this.cloth.tree
    holdsSunk.fill(0)
    for (let i = 0; i < faces.length; i++) {
      isSunk[faces[i]] |= isInside[leafCorners[i * 3]]
      if (isSunk[faces[i]] === 0) continue
      for (let node = leaves[i]; holdsSunk[node] === 0; node = parents[node]) holdsSunk[node] = 1
    }
  }

  /** Starts a region at a point. */
  startAt(point: Float64Array): void {
    this.cloth.fitPoint(point, this.bounds, 0)
  }

  /** Widens the region to hold a point, and stay convex. */
  include(point: Float64Array): void {
    this.cloth.fitPoint(point, this.bounds, DOP_SIZE)
    joinDops(this.bounds, 0, DOP_SIZE, 0)
  }

  /** Finds the sunk faces near the region, for the segments within it. */
  gather(): void {
    const { pending, holdsSunk, isSunk, cloth, bounds, gathered } = this
    const { nodes, dops, isClosed, firstFace } = cloth
    const { faces } = cloth.tree
    let found = 0
    pending[0] = 0
    for (let top = faces.length > 0 ? holdsSunk[0] : 0; top > 0; ) {
      const node = pending[--top]
      if (isClosed[node] !== 0) cloth.open(node)
      const first = nodes[node * 2]
      const count = nodes[node * 2 + 1]
      for (let i = first; i < first + count; i++) {
        gathered[found] = i
        found += isSunk[faces[i]] & dopsOverlap(bounds, 0, dops, (firstFace + i) * DOP_SIZE)
      }
      if (count > 0) continue
      for (let child = first; child < first + 2; child++) {
        pending[top] = child
        top += holdsSunk[child] & dopsOverlap(bounds, 0, dops, child * DOP_SIZE)
      }
    }
    this.count = found
  }

  /** Whether a segment meets a gathered face. `face` is then the first that it meets. */
  first(from: Float64Array, to: Float64Array): boolean {
    const { gathered, near, bounds, count } = this
    if (count === 0) return false
    const { dops, firstFace } = this.cloth
    this.startAt(from)
    this.include(to)
    let found = 0
    for (let i = 0; i < count; i++) {
      near[found] = gathered[i]
      found += dopsOverlap(bounds, 0, dops, (firstFace + gathered[i]) * DOP_SIZE)
    }
    this.nearCount = found
    this.share = 0
    return found > 0 && this.next(from, to)
  }

  /** Whether the segment that `first` was given meets another face, after the last one (Möller and Trumbore). */
  next(from: Float64Array, to: Float64Array): boolean {
    const { near, nearCount, share: passed } = this
    const { positions, leafCorners } = this.cloth
    const dx = to[0] - from[0]
    const dy = to[1] - from[1]
    const dz = to[2] - from[2]
    let best = 1
    for (let i = 0; i < nearCount; i++) {
      const a = leafCorners[near[i] * 3] * 3
      const b = leafCorners[near[i] * 3 + 1] * 3
      const c = leafCorners[near[i] * 3 + 2] * 3
      const abX = positions[b] - positions[a]
      const abY = positions[b + 1] - positions[a + 1]
      const abZ = positions[b + 2] - positions[a + 2]
      const acX = positions[c] - positions[a]
      const acY = positions[c + 1] - positions[a + 1]
      const acZ = positions[c + 2] - positions[a + 2]
      const sX = from[0] - positions[a]
      const sY = from[1] - positions[a + 1]
      const sZ = from[2] - positions[a + 2]
      const pX = dy * acZ - dz * acY
      const pY = dz * acX - dx * acZ
      const pZ = dx * acY - dy * acX
      const qX = sY * abZ - sZ * abY
      const qY = sZ * abX - sX * abZ
      const qZ = sX * abY - sY * abX
      const inverse = 1 / (abX * pX + abY * pY + abZ * pZ)
      const u = (sX * pX + sY * pY + sZ * pZ) * inverse
      const v = (dx * qX + dy * qY + dz * qZ) * inverse
      const share = (acX * qX + acY * qY + acZ * qZ) * inverse
      const isWithin = +(u >= -EDGE_SLACK) & +(v >= -EDGE_SLACK) & +(u + v <= 1 + EDGE_SLACK)
      if ((isWithin & +(share > passed) & +(share < best)) === 0) continue
      best = share
      this.face = this.cloth.tree.faces[near[i]]
    }
    this.share = best
    return best < 1
  }
}
