/** The faces of cloth that reach into the body in one pose. They are few, and only they can lie under skin. */
import type { Bvh } from '../../core/geometry/bvh'
import { MAX_DEPTH } from '../../core/geometry/bvh-tree'
import type { Wearing } from './wearing'

/** Numbers a gathered face: its first corner, its unit normal, and the gradients of its `u` and `v`. */
const STRIDE = 12
const EDGE_SLACK = 1e-7

export class SunkFaces {
  /** For each face of the cloth, whether it is sunk. The caller marks those that cut the skin. */
  readonly isSunk: Uint8Array
  /** After `gather`: how many faces it found. */
  count = 0
  /** After `next`: the face that was met, and how far the origin stands out from its outer side, in metres. */
  face = -1
  height = 0.5
  private plane = 0
  private readonly holdsSunk: Uint8Array
  private readonly pending = new Uint32Array(MAX_DEPTH + 2)
  private readonly faces: number[] = []
  private planes = new Float64Array(STRIDE * 64)

  constructor(
    private cloth: Bvh,
    private readonly wearing: Wearing,
  ) {
    this.isSunk = new Uint8Array(cloth.tree.faces.length)
    this.holdsSunk = new Uint8Array(cloth.tree.parents.length)
  }

  /** Takes a new pose of the cloth, and adds the faces of the vertices that `isInside` marks. */
  update(cloth: Bvh, isInside: Uint8Array): void {
    const { isSunk, holdsSunk } = this
    const { nodes, faces, leafCorners } = cloth.tree
    this.cloth = cloth
    for (let node = holdsSunk.length - 1; node >= 0; node--) {
      const first = nodes[node * 2]
      const count = nodes[node * 2 + 1]
      let holds = count === 0 ? holdsSunk[first] | holdsSunk[first + 1] : 0
      for (let i = first; i < first + count; i++) {
        isSunk[faces[i]] |= isInside[leafCorners[i * 3]]
        holds |= isSunk[faces[i]]
      }
      holdsSunk[node] = holds
    }
  }

  /** Readies the sunk faces near a box, given as its low corner and then its high one, for `next`. */
  gather(box: Float64Array): void {
    const { pending, holdsSunk, isSunk } = this
    const { boxes, tree } = this.cloth
    const { nodes, faces } = tree
    const { corners } = boxes
    this.count = 0
    pending[0] = 0
    for (let top = holdsSunk[0] ?? 0; top > 0; ) {
      const node = pending[--top]
      const at = node * 6
      const apart =
        +(corners[at] > box[3]) |
        +(corners[at + 1] > box[4]) |
        +(corners[at + 2] > box[5]) |
        +(corners[at + 3] < box[0]) |
        +(corners[at + 4] < box[1]) |
        +(corners[at + 5] < box[2])
      if (apart !== 0) continue
      const first = nodes[node * 2]
      const count = nodes[node * 2 + 1]
      for (let i = first; i < first + count; i++) if (isSunk[faces[i]] !== 0) this.add(faces[i], box)
      if (count > 0) continue
      if (boxes.isClosed[node] !== 0) boxes.open(node)
      if (holdsSunk[first] !== 0) pending[top++] = first
      if (holdsSunk[first + 1] !== 0) pending[top++] = first + 1
    }
  }

  /** The first gathered face that a segment meets after the share `from` of its `span`: that share, or 1. */
  next(origin: Float64Array, span: Float64Array, from: number): number {
    const { planes } = this
    let best = 1
    for (let i = 0, at = 0; i < this.count; i++, at += STRIDE) {
      const x = origin[0] - planes[at]
      const y = origin[1] - planes[at + 1]
      const z = origin[2] - planes[at + 2]
      const height = x * planes[at + 3] + y * planes[at + 4] + z * planes[at + 5]
      const share = -height / (span[0] * planes[at + 3] + span[1] * planes[at + 4] + span[2] * planes[at + 5])
      if (!(share > from && share < best)) continue
      const hitX = x + span[0] * share
      const hitY = y + span[1] * share
      const hitZ = z + span[2] * share
      const u = hitX * planes[at + 6] + hitY * planes[at + 7] + hitZ * planes[at + 8]
      const v = hitX * planes[at + 9] + hitY * planes[at + 10] + hitZ * planes[at + 11]
      if ((+(u >= -EDGE_SLACK) & +(v >= -EDGE_SLACK) & +(u + v <= 1 + EDGE_SLACK)) === 0) continue
      best = share
      this.plane = at
      this.face = this.faces[i]
      this.height = height * this.wearing.outerSide(this.face)
    }
    return best
  }

  /** After `next`: writes the point of the face's plane that is straight under the origin. */
  dropOnPlane(origin: Float64Array, target: Float64Array): void {
    const height = this.height * this.wearing.outerSide(this.face)
    for (let axis = 0; axis < 3; axis++) target[axis] = origin[axis] - this.planes[this.plane + 3 + axis] * height
  }

  private add(face: number, box: Float64Array): void {
    const { positions, indices } = this.cloth.mesh
    const a = indices[face * 3] * 3
    const b = indices[face * 3 + 1] * 3
    const c = indices[face * 3 + 2] * 3
    for (let axis = 0; axis < 3; axis++) {
      const low = box[axis]
      const high = box[axis + 3]
      const p = positions[a + axis]
      const q = positions[b + axis]
      const r = positions[c + axis]
      if (((+(p < low) & +(q < low) & +(r < low)) | (+(p > high) & +(q > high) & +(r > high))) !== 0) return
    }
    if ((this.count + 1) * STRIDE > this.planes.length) {
      const larger = new Float64Array(this.planes.length * 2)
      larger.set(this.planes)
      this.planes = larger
    }
    const abX = positions[b] - positions[a]
    const abY = positions[b + 1] - positions[a + 1]
    const abZ = positions[b + 2] - positions[a + 2]
    const acX = positions[c] - positions[a]
    const acY = positions[c + 1] - positions[a + 1]
    const acZ = positions[c + 2] - positions[a + 2]
    const nX = abY * acZ - abZ * acY
    const nY = abZ * acX - abX * acZ
    const nZ = abX * acY - abY * acX
    const inverse = 1 / (nX * nX + nY * nY + nZ * nZ)
    const unit = Math.sqrt(inverse)
    const { planes } = this
    const at = this.count * STRIDE
    planes[at] = positions[a]
    planes[at + 1] = positions[a + 1]
    planes[at + 2] = positions[a + 2]
    planes[at + 3] = nX * unit
    planes[at + 4] = nY * unit
    planes[at + 5] = nZ * unit
    planes[at + 6] = (acY * nZ - acZ * nY) * inverse
    planes[at + 7] = (acZ * nX - acX * nZ) * inverse
    planes[at + 8] = (acX * nY - acY * nX) * inverse
    planes[at + 9] = (nY * abZ - nZ * abY) * inverse
    planes[at + 10] = (nZ * abX - nX * abZ) * inverse
    planes[at + 11] = (nX * abY - nY * abX) * inverse
    this.faces[this.count++] = face
  }
}
