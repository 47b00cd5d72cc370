/** Where two meshes cut each other, found by walking their two hierarchies together. */
import type { Bvh } from './bvh'
import { MAX_DEPTH } from './bvh-tree'
import { type DopTree, dopTreeOf, overlapsInRun } from './dop-tree'
import { EDGE_SLACK } from './triangle'

/** Pairs of nodes. Each step down takes one pair and leaves up to four. */
const pending = new Int32Array((MAX_DEPTH * 3 + 4) * 2)

/** The pairs of faces that cut each other: one of `target`, then one of `cutter`, which must be another mesh. */
export function crossedFaces(target: Bvh, cutter: Bvh): number[] {
  const [own, other] = [dopTreeOf(target), dopTreeOf(cutter)]
  own.refit(target, cutter)
  other.refit(cutter, target)
  return walkTogether(own, other)
}

function walkTogether(target: DopTree, cutter: DopTree): number[] {
  const pairs: number[] = []
  const { dops: own, nodes: ownNodes, isClosed: isOwnClosed } = target
  const { dops: other, nodes: otherNodes, isClosed: isOtherClosed } = cutter
  if (ownNodes.length === 0 || otherNodes.length === 0) return pairs
  pending[0] = 0
  pending[1] = 0
  for (let top = 2; top > 0; ) {
    const b = pending[--top]
    const a = pending[--top]
    if (isOwnClosed[a] !== 0) target.open(a)
    if (isOtherClosed[b] !== 0) cutter.open(b)
    const isOwnLeaf = ownNodes[a * 2 + 1] > 0
    const isOtherLeaf = otherNodes[b * 2 + 1] > 0
    if (isOwnLeaf && isOtherLeaf) {
      crossLeaves(target, a, cutter, b, pairs)
      continue
    }
    const first = isOwnLeaf ? a : ownNodes[a * 2]
    const otherFirst = isOtherLeaf ? b : otherNodes[b * 2]
    const last = isOwnLeaf ? a : first + 1
    for (let i = first; i <= last; i++) {
      const bits = overlapsInRun(own, i, other, otherFirst, isOtherLeaf ? 1 : 2)
      pending[top] = i
      pending[top + 1] = otherFirst
      top += (bits & 1) << 1
      pending[top] = i
      pending[top + 1] = otherFirst + 1
      top += bits & 2
    }
  }
  return pairs
}

function crossLeaves(target: DopTree, leaf: number, cutter: DopTree, otherLeaf: number, pairs: number[]): void {
  const { dops: own, firstFace, nodes } = target
  const { dops: other, firstFace: otherFirstFace, nodes: otherNodes } = cutter
  const otherFirst = otherNodes[otherLeaf * 2]
  const otherCount = otherNodes[otherLeaf * 2 + 1]
  const first = nodes[leaf * 2]
  // Four bits for each face of the first leaf, since a leaf has at most four faces.
  let bits = 0
  for (let i = 0, count = nodes[leaf * 2 + 1]; i < count; i++)
    bits |= overlapsInRun(own, firstFace + first + i, other, otherFirstFace + otherFirst, otherCount) << (i * 4)
  for (; bits !== 0; bits &= bits - 1) {
    const bit = 31 - Math.clz32(bits & -bits)
    const i = first + (bit >> 2)
    const j = otherFirst + (bit & 3)
    const meeting = edgesMeet(cutter, j, target, i)
    if (meeting === PIERCING || (meeting === STRADDLING && edgesMeet(target, i, cutter, j) === PIERCING))
      pairs.push(target.tree.faces[i], cutter.tree.faces[j])
  }
}

const APART = 0
const STRADDLING = 1
const PIERCING = 2

/**
 * Whether a face lies to one side of another's plane, has corners on both sides, or has an edge through that face.
 * A corner has the same height in each of its edges, so a path through the plane is never lost to rounding.
 */
function edgesMeet(mesh: DopTree, face: number, otherMesh: DopTree, other: number): number {
  const { positions, leafCorners } = mesh
  const { positions: plane, leafCorners: planeCorners } = otherMesh
  const a = planeCorners[other * 3] * 3
  const b = planeCorners[other * 3 + 1] * 3
  const c = planeCorners[other * 3 + 2] * 3
  const x = plane[a]
  const y = plane[a + 1]
  const z = plane[a + 2]
  const abX = plane[b] - x
  const abY = plane[b + 1] - y
  const abZ = plane[b + 2] - z
  const acX = plane[c] - x
  const acY = plane[c + 1] - y
  const acZ = plane[c + 2] - z
  const nX = abY * acZ - abZ * acY
  const nY = abZ * acX - abX * acZ
  const nZ = abX * acY - abY * acX
  let p = leafCorners[face * 3] * 3
  let q = leafCorners[face * 3 + 1] * 3
  let r = leafCorners[face * 3 + 2] * 3
  let ofP = nX * (positions[p] - x) + nY * (positions[p + 1] - y) + nZ * (positions[p + 2] - z)
  let ofQ = nX * (positions[q] - x) + nY * (positions[q + 1] - y) + nZ * (positions[q + 2] - z)
  let ofR = nX * (positions[r] - x) + nY * (positions[r + 1] - y) + nZ * (positions[r + 2] - z)
  if ((+(ofP * ofQ > 0) & +(ofQ * ofR > 0)) !== 0) return APART
  const inverse = 1 / (nX * nX + nY * nY + nZ * nZ)
  for (let edge = 0; edge < 3; edge++) {
    if (ofP * ofQ <= 0) {
      const share = ofP / (ofP - ofQ)
      const hitX = positions[p] - x + (positions[q] - positions[p]) * share
      const hitY = positions[p + 1] - y + (positions[q + 1] - positions[p + 1]) * share
      const hitZ = positions[p + 2] - z + (positions[q + 2] - positions[p + 2]) * share
      const turnX = nY * hitZ - nZ * hitY
      const turnY = nZ * hitX - nX * hitZ
      const turnZ = nX * hitY - nY * hitX
      const u = (turnX * acX + turnY * acY + turnZ * acZ) * inverse
      const v = -(turnX * abX + turnY * abY + turnZ * abZ) * inverse
      if ((+(u >= -EDGE_SLACK) & +(v >= -EDGE_SLACK) & +(u + v <= 1 + EDGE_SLACK)) !== 0) return PIERCING
    }
    const corner = p
    const height = ofP
    p = q
    ofP = ofQ
    q = r
    ofQ = ofR
    r = corner
    ofR = height
  }
  return STRADDLING
}
