/** Where two meshes cut each other, found by walking their two hierarchies together. */
import type { Bvh } from './bvh'
import { MAX_DEPTH } from './bvh-tree'
import { rayToFace } from './triangle'

const pending = new Uint32Array(MAX_DEPTH * 4 + 4)

/**
 * Returns the pairs of faces that cut each other: one of `target`, then one of `cutter`. Three passes narrow the
 * candidates down. Each is a small loop of its own, which V8 optimises early and once.
 */
export function crossedFaces(target: Bvh, cutter: Bvh): number[] {
  const candidates = straddlingFaces(target, cutter, touchingLeaves(target, cutter))
  const [own, other] = [target.mesh.positions, cutter.mesh.positions]
  const [ownCorners, otherCorners] = [target.tree.leafCorners, cutter.tree.leafCorners]
  const pairs: number[] = []
  for (let pair = 0; pair < candidates.length; pair += 2) {
    const i = candidates[pair]
    const j = candidates[pair + 1]
    if (pierces(own, ownCorners, i, other, otherCorners, j) || pierces(other, otherCorners, j, own, ownCorners, i))
      pairs.push(target.tree.faces[i], cutter.tree.faces[j])
  }
  return pairs
}

/** The pairs of leaves whose boxes overlap. */
function touchingLeaves(target: Bvh, cutter: Bvh): number[] {
  const leaves: number[] = []
  const own = target.boxes.corners
  const other = cutter.boxes.corners
  const ownNodes = target.tree.nodes
  const otherNodes = cutter.tree.nodes
  if (ownNodes.length === 0 || otherNodes.length === 0) return leaves
  pending[0] = 0
  pending[1] = 0
  for (let top = 2; top > 0; ) {
    const b = pending[--top]
    const a = pending[--top]
    const i = a * 6
    const j = b * 6
    const apart =
      +(own[i] > other[j + 3]) |
      +(own[i + 1] > other[j + 4]) |
      +(own[i + 2] > other[j + 5]) |
      +(other[j] > own[i + 3]) |
      +(other[j + 1] > own[i + 4]) |
      +(other[j + 2] > own[i + 5])
    if (apart !== 0) continue
    const isOwnLeaf = ownNodes[a * 2 + 1] > 0
    const isOtherLeaf = otherNodes[b * 2 + 1] > 0
    if (isOwnLeaf && isOtherLeaf) leaves.push(a, b)
    else if (isOtherLeaf || (!isOwnLeaf && girth(own, i) > girth(other, j))) {
      if (target.boxes.isClosed[a] !== 0) target.boxes.open(a)
      pending[top++] = ownNodes[a * 2]
      pending[top++] = b
      pending[top++] = ownNodes[a * 2] + 1
      pending[top++] = b
    } else {
      if (cutter.boxes.isClosed[b] !== 0) cutter.boxes.open(b)
      pending[top++] = a
      pending[top++] = otherNodes[b * 2]
      pending[top++] = a
      pending[top++] = otherNodes[b * 2] + 1
    }
  }
  return leaves
}

function girth(corners: Float32Array, box: number): number {
  return corners[box + 3] - corners[box] + corners[box + 4] - corners[box + 1] + corners[box + 5] - corners[box + 2]
}

/** The pairs of faces in those leaves of which each has corners on both sides of the other, as entries of `tree.faces`. */
function straddlingFaces(target: Bvh, cutter: Bvh, leaves: number[]): number[] {
  const { nodes, leafCorners } = target.tree
  const { nodes: otherNodes, leafCorners: otherCorners } = cutter.tree
  const own = target.mesh.positions
  const other = cutter.mesh.positions
  const pairs: number[] = []
  for (let pair = 0; pair < leaves.length; pair += 2) {
    const ownFirst = nodes[leaves[pair] * 2]
    const ownLast = ownFirst + nodes[leaves[pair] * 2 + 1]
    const first = otherNodes[leaves[pair + 1] * 2]
    const last = first + otherNodes[leaves[pair + 1] * 2 + 1]
    for (let i = ownFirst; i < ownLast; i++) {
      for (let bits = straddlers(other, otherCorners, first, last, own, leafCorners, i); bits !== 0; bits &= bits - 1) {
        const j = first + 31 - Math.clz32(bits & -bits)
        if (straddlers(own, leafCorners, i, i + 1, other, otherCorners, j) !== 0) pairs.push(i, j)
      }
    }
  }
  return pairs
}

/** Whether an edge of a face passes through another face. */
function pierces(
  positions: Float32Array,
  corners: Uint32Array,
  face: number,
  otherPositions: Float32Array,
  otherCorners: Uint32Array,
  other: number,
): boolean {
  for (let edge = 0, from = corners[face * 3 + 2] * 3; edge < 3; edge++) {
    const to = corners[face * 3 + edge] * 3
    const x = positions[from]
    const y = positions[from + 1]
    const z = positions[from + 2]
    if (
      rayToFace(
        otherPositions,
        otherCorners,
        other,
        x,
        y,
        z,
        positions[to] - x,
        positions[to + 1] - y,
        positions[to + 2] - z,
      ) <= 1
    )
      return true
    from = to
  }
  return false
}

/** A bit for each face from `first` up to `last` that has corners on both sides of another face's plane, or on it. */
function straddlers(
  positions: Float32Array,
  corners: Uint32Array,
  first: number,
  last: number,
  planePositions: Float32Array,
  planeCorners: Uint32Array,
  plane: number,
): number {
  const a = planeCorners[plane * 3] * 3
  const b = planeCorners[plane * 3 + 1] * 3
  const c = planeCorners[plane * 3 + 2] * 3
  const x = planePositions[a]
  const y = planePositions[a + 1]
  const z = planePositions[a + 2]
  const abX = planePositions[b] - x
  const abY = planePositions[b + 1] - y
  const abZ = planePositions[b + 2] - z
  const acX = planePositions[c] - x
  const acY = planePositions[c + 1] - y
  const acZ = planePositions[c + 2] - z
  const nX = abY * acZ - abZ * acY
  const nY = abZ * acX - abX * acZ
  const nZ = abX * acY - abY * acX
  let bits = 0
  for (let face = first; face < last; face++) {
    const p = corners[face * 3] * 3
    const q = corners[face * 3 + 1] * 3
    const r = corners[face * 3 + 2] * 3
    const ofP = nX * (positions[p] - x) + nY * (positions[p + 1] - y) + nZ * (positions[p + 2] - z)
    const ofQ = nX * (positions[q] - x) + nY * (positions[q + 1] - y) + nZ * (positions[q + 2] - z)
    const ofR = nX * (positions[r] - x) + nY * (positions[r + 1] - y) + nZ * (positions[r + 2] - z)
    bits |= ((+(ofP * ofQ > 0) & +(ofQ * ofR > 0)) ^ 1) << (face - first)
  }
  return bits
}
