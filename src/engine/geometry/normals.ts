import type { Cloth, Mesh } from '../../shared/model'
import { faceAreaVectors } from './mesh'

/** Larger fans keep their file's winding, since orienting one takes time that grows with the square of its size. */
const LARGEST_FAN = 64

export interface SmoothNormals {
  /** A unit normal a vertex. */
  normals: Float32Array
  /** For each face corner, 1 if the face is wound to agree with that vertex's normal and -1 if against it. */
  sides: Int8Array
}

/** Area-weighted normals that do not cancel out where a flipped panel is sewn to its neighbour. */
export function smoothNormals(mesh: Mesh): SmoothNormals {
  const { indices } = mesh
  const sides = cornerSides(mesh)
  const ofFaces = faceAreaVectors(mesh)
  const normals = new Float32Array(mesh.positions.length)
  for (let corner = 0; corner < indices.length; corner++) {
    const face = corner - (corner % 3)
    const vertex = indices[corner] * 3
    normals[vertex] += sides[corner] * ofFaces[face]
    normals[vertex + 1] += sides[corner] * ofFaces[face + 1]
    normals[vertex + 2] += sides[corner] * ofFaces[face + 2]
  }
  return { normals: normalise(normals), sides }
}

/** A unit normal a wedge: smooth across UV seams, and on the side that the wedge's own faces are wound to. */
export function shadingNormals(cloth: Cloth): Float32Array {
  const { indices, wedges } = cloth
  const { normals, sides } = smoothNormals(cloth)
  const votes = new Int32Array(cloth.uvs.length / 2)
  for (let corner = 0; corner < wedges.length; corner++) votes[wedges[corner]] += sides[corner]
  const ofWedges = new Float32Array(votes.length * 3)
  for (let corner = 0; corner < wedges.length; corner++) {
    const wedge = wedges[corner]
    const side = votes[wedge] < 0 ? -1 : 1
    for (let axis = 0; axis < 3; axis++) ofWedges[wedge * 3 + axis] = side * normals[indices[corner] * 3 + axis]
  }
  return normalise(ofWedges)
}

/** In place. A zero vector becomes +Z. */
function normalise(vectors: Float32Array): Float32Array {
  for (let i = 0; i < vectors.length; i += 3) {
    const length = Math.sqrt(
      vectors[i] * vectors[i] + vectors[i + 1] * vectors[i + 1] + vectors[i + 2] * vectors[i + 2],
    )
    if (length === 0) vectors[i + 2] = 1
    else for (let axis = i; axis < i + 3; axis++) vectors[axis] /= length
  }
  return vectors
}

const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1)
const previousCorner = (corner: number): number => (corner % 3 === 0 ? corner + 2 : corner - 1)
const scramble = (vertex: number): number => Math.imul(vertex ^ (vertex << 13), 0x9e3779b1 + 2 * vertex)

function cornerSides({ positions, indices }: Mesh): Int8Array {
  // Round a closed, evenly wound vertex each neighbour comes once before and once after, so this sum is zero.
  const imbalance = new Int32Array(positions.length / 3)
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = scramble(indices[corner])
    const b = scramble(indices[corner + 1])
    const c = scramble(indices[corner + 2])
    imbalance[indices[corner]] += b - c
    imbalance[indices[corner + 1]] += c - a
    imbalance[indices[corner + 2]] += a - b
  }
  const firstInFan = new Int32Array(imbalance.length).fill(-1)
  const nextInFan = new Int32Array(indices.length)
  for (let corner = indices.length - 1; corner >= 0; corner--) {
    if (imbalance[indices[corner]] === 0) continue
    nextInFan[corner] = firstInFan[indices[corner]]
    firstInFan[indices[corner]] = corner
  }
  const sides = new Int8Array(indices.length).fill(1)
  const fan = new Int32Array(LARGEST_FAN)
  for (let vertex = 0; vertex < firstInFan.length; vertex++) {
    let size = 0
    let corner = firstInFan[vertex]
    for (; corner >= 0 && size < LARGEST_FAN; corner = nextInFan[corner]) fan[size++] = corner
    if (size > 1 && corner < 0) orientFan(indices, fan, size, sides)
  }
  return sides
}

/** Spreads the first face's side across shared edges. `fan` is reordered so that visited corners come first. */
function orientFan(indices: Uint32Array, fan: Int32Array, size: number, sides: Int8Array): void {
  let visited = 1
  for (let i = 0; i < size; i++) {
    visited = Math.max(visited, i + 1)
    const after = indices[nextCorner(fan[i])]
    const before = indices[previousCorner(fan[i])]
    for (let j = visited; j < size; j++) {
      const other = fan[j]
      const otherAfter = indices[nextCorner(other)]
      const otherBefore = indices[previousCorner(other)]
      const agrees = otherBefore === after || otherAfter === before
      if (!agrees && otherAfter !== after && otherBefore !== before) continue
      sides[other] = agrees ? sides[fan[i]] : -sides[fan[i]]
      fan[j] = fan[visited]
      fan[visited++] = other
    }
  }
}
