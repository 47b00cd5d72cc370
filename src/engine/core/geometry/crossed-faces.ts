/** Where two meshes cut each other, found by walking their two hierarchies together. */
import type { Bvh } from './bvh'
import { MAX_DEPTH } from './bvh-tree'
import { rayToFace } from './triangle'

const pending = new Uint32Array(MAX_DEPTH * 4 + 4)

/** Calls `visit` with each pair of faces, one of each mesh, that cut each other. */
export function visitCrossedFaces(target: Bvh, cutter: Bvh, visit: (face: number, cutterFace: number) => void): void {
  const own = target.boxes.corners
  const other = cutter.boxes.corners
  const ownNodes = target.tree.nodes
  const otherNodes = cutter.tree.nodes
  if (ownNodes.length === 0 || otherNodes.length === 0) return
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
    if (isOwnLeaf && isOtherLeaf) crossLeaves(target, a, cutter, b, visit)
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
}

function girth(corners: Float32Array, box: number): number {
  return corners[box + 3] - corners[box] + corners[box + 4] - corners[box + 1] + corners[box + 5] - corners[box + 2]
}

function crossLeaves(
  target: Bvh,
  a: number,
  cutter: Bvh,
  b: number,
  visit: (face: number, cutterFace: number) => void,
): void {
  const { nodes, faces, leafCorners } = target.tree
  const own = target.mesh.positions
  const other = cutter.mesh.positions
  const otherCorners = cutter.tree.leafCorners
  const first = cutter.tree.nodes[b * 2]
  const last = first + cutter.tree.nodes[b * 2 + 1]
  for (let i = nodes[a * 2], end = i + nodes[a * 2 + 1]; i < end; i++) {
    for (let j = first; j < last; j++) {
      if (!straddles(other, otherCorners, j, own, leafCorners, i)) continue
      if (!straddles(own, leafCorners, i, other, otherCorners, j)) continue
      if (pierces(own, leafCorners, i, other, otherCorners, j) || pierces(other, otherCorners, j, own, leafCorners, i))
        visit(faces[i], cutter.tree.faces[j])
    }
  }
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

/** Whether a face has corners on both sides of another face's plane, or on it. */
function straddles(
  positions: Float32Array,
  corners: Uint32Array,
  face: number,
  planePositions: Float32Array,
  planeCorners: Uint32Array,
  plane: number,
): boolean {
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
  const p = corners[face * 3] * 3
  const q = corners[face * 3 + 1] * 3
  const r = corners[face * 3 + 2] * 3
  const ofP = nX * (positions[p] - x) + nY * (positions[p + 1] - y) + nZ * (positions[p + 2] - z)
  const ofQ = nX * (positions[q] - x) + nY * (positions[q + 1] - y) + nZ * (positions[q + 2] - z)
  const ofR = nX * (positions[r] - x) + nY * (positions[r + 1] - y) + nZ * (positions[r + 2] - z)
  return (+(ofP * ofQ > 0) & +(ofQ * ofR > 0)) === 0
}
