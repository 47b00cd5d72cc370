import type { Cloth, Mesh } from '../../../shared/model'
import { withTurnedAttributes } from './authored'
import { compactIndices, gatherWedges } from './cloth'
import { nextCorner } from './edge-links'
import { faceAreaVectors } from './mesh'

/** Larger fans keep their file's winding, since orienting one takes time that grows with the square of its size. */
const LARGEST_FAN = 64

export interface SmoothNormals {
  /** The unit normal of each vertex. */
  normals: Float32Array
  /** For each face corner, 1 if the face is wound to agree with that vertex's normal and -1 if against it. */
  sides: Int8Array
}

/** A vertex is on a fold when a face's normal is over 80 degrees from the mean of those round it. */
const FOLD_COSINE = 0.17

/**
 * Area-weighted normals that do not cancel out, either where a flipped panel is sewn to its neighbour or on a fold,
 * where each layer is shaded as the flat cloth that it is.
 */
export function smoothNormals(mesh: Mesh): SmoothNormals {
  return bothNormals(mesh).flat
}

/** Returns two sets of vertex normals: those that are smoothed round folds, and those that stop at them. */
function bothNormals(mesh: Mesh): Record<'round' | 'flat', SmoothNormals> {
  const ofFaces = faceAreaVectors(mesh)
  const wound = cornerSides(mesh)
  const round = { sides: wound, normals: sumNormals(mesh, ofFaces, wound) }
  const sides = sidesAtFolds(mesh, ofFaces, round)
  return { round, flat: sides ? { sides, normals: sumNormals(mesh, ofFaces, sides) } : round }
}

function sumNormals({ positions, indices }: Mesh, ofFaces: Float32Array, sides: Int8Array): Float32Array {
  const normals = new Float32Array(positions.length)
  for (let corner = 0; corner < indices.length; corner++) {
    const face = corner - (corner % 3)
    const vertex = indices[corner] * 3
    normals[vertex] += sides[corner] * ofFaces[face]
    normals[vertex + 1] += sides[corner] * ofFaces[face + 1]
    normals[vertex + 2] += sides[corner] * ofFaces[face + 2]
  }
  return normalise(normals)
}

const dot = (a: Float32Array, i: number, b: Float32Array, j: number): number =>
  a[i] * b[j] + a[i + 1] * b[j + 1] + a[i + 2] * b[j + 2]

/**
 * Returns `sides` with the corners on a fold turned to agree with the largest face there, or undefined if there are no
 * folds.
 */
function sidesAtFolds(
  { indices }: Mesh,
  ofFaces: Float32Array,
  { normals, sides }: SmoothNormals,
): Int8Array | undefined {
  const isOnFold = new Uint8Array(normals.length / 3)
  const largest = new Int32Array(isOnFold.length).fill(-1)
  for (let corner = 0; corner < indices.length; corner++) {
    const face = corner - (corner % 3)
    const vertex = indices[corner]
    const squared = dot(ofFaces, face, ofFaces, face)
    if (sides[corner] * dot(ofFaces, face, normals, vertex * 3) < FOLD_COSINE * Math.sqrt(squared)) isOnFold[vertex] = 1
    if (largest[vertex] < 0 || squared > dot(ofFaces, largest[vertex], ofFaces, largest[vertex])) largest[vertex] = face
  }
  if (!isOnFold.includes(1)) return undefined
  const turned = sides.slice()
  for (let corner = 0; corner < indices.length; corner++) {
    if (!isOnFold[indices[corner]]) continue
    turned[corner] = dot(ofFaces, corner - (corner % 3), ofFaces, largest[indices[corner]]) < 0 ? -1 : 1
  }
  return turned
}

/** The cloth with a wedge for each layer of a fold, so that `shadingNormals` can keep the fold crisp. */
export function splitFolds<T extends Cloth>(cloth: T, { sides } = smoothNormals(cloth)): T {
  if (!sides.includes(-1)) return cloth
  const keys = cloth.wedges.map((wedge, corner) => wedge * 2 + (sides[corner] < 0 ? 1 : 0))
  const { indices: wedges, kept } = compactIndices(keys, cloth.uvs.length)
  return {
    ...cloth,
    wedges,
    ...gatherWedges(
      cloth,
      kept.map((key) => key >> 1),
    ),
  }
}

/**
 * Returns the cloth with a NORMAL attribute, which is the artist's where there is one and else comes from the faces.
 * Without `splitsFolds` the wedges keep their numbers.
 */
export function withNormals<T extends Cloth>(given: T, splitsFolds = true): T {
  const turned = withTurnedAttributes(given)
  const isMissing = (values: Float32Array, at: number): boolean => !(values[at] || values[at + 1] || values[at + 2])
  const own = turned.attributes?.NORMAL?.values
  if (own && !turned.wedges.some((wedge) => isMissing(own, wedge * 3))) return turned
  const both = bothNormals(turned)
  const cloth = splitsFolds ? splitFolds(turned, both.flat) : turned
  const values = shadingNormals(cloth, both)
  const authored = cloth.attributes?.NORMAL?.values
  for (let at = 0; authored && at < values.length; at += 3) {
    if (!isMissing(authored, at)) values.set(authored.subarray(at, at + 3), at)
  }
  return { ...cloth, attributes: { ...cloth.attributes, NORMAL: { size: 3, values } } }
}

/**
 * Returns a unit normal for each wedge: smooth across UV seams, and on the side that the wedge's own faces are wound
 * to.
 */
export function shadingNormals(cloth: Cloth, { round, flat } = bothNormals(cloth)): Float32Array {
  const { indices, wedges } = cloth
  const votes = new Int32Array(cloth.uvs.length / 2)
  // 1 for a wedge on the front of a fold, 2 on its back, and 3 for one that goes round it.
  const layers = new Uint8Array(votes.length)
  for (let corner = 0; corner < wedges.length; corner++) {
    votes[wedges[corner]] += round.sides[corner]
    layers[wedges[corner]] |= flat.sides[corner] < 0 ? 2 : 1
  }
  const ofWedges = new Float32Array(votes.length * 3)
  for (let corner = 0; corner < wedges.length; corner++) {
    const wedge = wedges[corner]
    const { normals } = layers[wedge] === 3 ? round : flat
    const side = (layers[wedge] === 3 ? votes[wedge] : flat.sides[corner]) < 0 ? -1 : 1
    for (let axis = 0; axis < 3; axis++) ofWedges[wedge * 3 + axis] = side * normals[indices[corner] * 3 + axis]
  }
  return normalise(ofWedges)
}

/** Normalises vectors in place. A zero vector becomes +Z. */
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
