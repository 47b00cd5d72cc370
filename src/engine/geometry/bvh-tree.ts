import type { Mesh } from '../../shared/model'

const LEAF_FACES = 4
/** Below this depth faces are split in half by count, which bounds the depth whatever the mesh. */
const SPATIAL_DEPTH = 32
export const MAX_DEPTH = 64

/** How a bounding volume hierarchy groups faces. It holds no positions, so every pose of a mesh shares one. */
export interface BvhTree {
  /** Face numbers, leaf by leaf. */
  faces: Uint32Array
  /** Two numbers a node. A leaf: its first entry in `faces`, and a count. Otherwise: its first child, and 0. */
  nodes: Uint32Array
}

/** Splits at the middle of the longest side of the faces' centres. Children come after their parent, side by side. */
export function buildTree({ positions, indices }: Mesh): BvhTree {
  const count = indices.length / 3
  const faces = new Uint32Array(count)
  const centres = new Float32Array(count * 3)
  for (let face = 0; face < count; face++) {
    faces[face] = face
    for (let axis = 0; axis < 3; axis++) {
      centres[face * 3 + axis] =
        positions[indices[face * 3] * 3 + axis] +
        positions[indices[face * 3 + 1] * 3 + axis] +
        positions[indices[face * 3 + 2] * 3 + axis]
    }
  }
  const nodes = new Uint32Array(count * 4)
  let used = count > 0 ? 1 : 0
  const split = (node: number, start: number, end: number, depth: number): void => {
    if (end - start <= LEAF_FACES) {
      nodes[node * 2] = start
      nodes[node * 2 + 1] = end - start
      return
    }
    let middle = depth < SPATIAL_DEPTH ? partition(faces, centres, start, end) : start
    if (middle === start || middle === end) middle = (start + end) >>> 1
    const child = used
    used += 2
    nodes[node * 2] = child
    split(child, start, middle, depth + 1)
    split(child + 1, middle, end, depth + 1)
  }
  if (count > 0) split(0, 0, count, 0)
  return { faces, nodes: nodes.slice(0, used * 2) }
}

function partition(faces: Uint32Array, centres: Float32Array, start: number, end: number): number {
  let bestAxis = 0
  let bestSpan = -1
  let plane = 0
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity
    let high = -Infinity
    for (let i = start; i < end; i++) {
      const value = centres[faces[i] * 3 + axis]
      if (value < low) low = value
      if (value > high) high = value
    }
    if (high - low <= bestSpan) continue
    bestAxis = axis
    bestSpan = high - low
    plane = (low + high) / 2
  }
  let middle = start
  for (let i = start; i < end; i++) {
    const face = faces[i]
    if (centres[face * 3 + bestAxis] >= plane) continue
    faces[i] = faces[middle]
    faces[middle++] = face
  }
  return middle
}
