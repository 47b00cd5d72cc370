import type { Mesh } from '../../../shared/model'

/** Each vertex's neighbours: those of `v` are `neighbours[starts[v]]` up to `neighbours[starts[v + 1]]`. */
export interface Adjacency {
  starts: Uint32Array
  neighbours: Uint32Array
  /** How many faces share the edge to each neighbour: 1 on a hem, over 2 where the mesh is not a manifold. */
  faceCounts: Uint8Array
}

export function adjacencyOf({ positions, indices }: Mesh): Adjacency {
  const count = positions.length / 3
  const room = new Uint32Array(count + 1)
  for (let corner = 0; corner < indices.length; corner++) room[indices[corner] + 1] += 2
  for (let vertex = 0; vertex < count; vertex++) room[vertex + 1] += room[vertex]
  const cursors = room.slice(0, count)
  const neighbours = new Uint32Array(indices.length * 2)
  for (let corner = 0; corner < indices.length; corner++) {
    const from = indices[corner]
    const to = indices[corner % 3 === 2 ? corner - 2 : corner + 1]
    neighbours[cursors[from]++] = to
    neighbours[cursors[to]++] = from
  }

  const starts = new Uint32Array(count + 1)
  const faceCounts = new Uint8Array(neighbours.length)
  const slots = new Int32Array(count).fill(-1)
  let used = 0
  for (let vertex = 0; vertex < count; vertex++) {
    const first = used
    for (let i = room[vertex]; i < room[vertex + 1]; i++) {
      const other = neighbours[i]
      if (slots[other] < first) {
        slots[other] = used
        neighbours[used++] = other
      }
      faceCounts[slots[other]]++
    }
    starts[vertex + 1] = used
  }
  return { starts, neighbours: neighbours.subarray(0, used), faceCounts: faceCounts.subarray(0, used) }
}

/** Two vertex indices an edge, each edge once; with `openOnly`, just those that one face uses. */
export function edgesOf({ starts, neighbours, faceCounts }: Adjacency, openOnly = false): Uint32Array {
  const edges = new Uint32Array(neighbours.length)
  let used = 0
  for (let vertex = 0; vertex + 1 < starts.length; vertex++) {
    for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
      if (neighbours[i] <= vertex || (openOnly && faceCounts[i] !== 1)) continue
      edges[used++] = vertex
      edges[used++] = neighbours[i]
    }
  }
  return edges.slice(0, used)
}

/**
 * Labels connected pieces in order of first use. `elements` holds `stride` vertex indices each: 3 for faces, 2 for
 * edges. A vertex that none uses gets -1.
 */
export function piecesOf(
  elements: Uint32Array,
  vertexCount: number,
  stride = 3,
): { count: number; ofVertex: Int32Array } {
  const roots = new Int32Array(vertexCount)
  for (let vertex = 0; vertex < vertexCount; vertex++) roots[vertex] = vertex
  for (let first = 0; first < elements.length; first += stride) {
    const root = rootOf(roots, elements[first])
    for (let i = first + 1; i < first + stride; i++) roots[rootOf(roots, elements[i])] = root
  }
  const ofVertex = new Int32Array(vertexCount).fill(-1)
  let count = 0
  for (let i = 0; i < elements.length; i++) {
    const root = rootOf(roots, elements[i])
    if (ofVertex[root] < 0) ofVertex[root] = count++
    ofVertex[elements[i]] = ofVertex[root]
  }
  return { count, ofVertex }
}

function rootOf(roots: Int32Array, start: number): number {
  let vertex = start
  while (roots[vertex] !== vertex) {
    roots[vertex] = roots[roots[vertex]]
    vertex = roots[vertex]
  }
  return vertex
}

export function edgeLength(positions: Float32Array, edges: Uint32Array, edge: number): number {
  return distanceBetween(positions, edges[edge * 2], edges[edge * 2 + 1])
}

export function distanceBetween(positions: Float32Array, from: number, to: number): number {
  const dx = positions[to * 3] - positions[from * 3]
  const dy = positions[to * 3 + 1] - positions[from * 3 + 1]
  const dz = positions[to * 3 + 2] - positions[from * 3 + 2]
  return Math.sqrt(dx * dx + dy * dy + dz * dz)
}
