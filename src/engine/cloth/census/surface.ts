/** The source as one sewn surface. The census reports on it and `prepare` builds from it, so it is worked out once. */
import type { Mesh } from '../../../shared/model'
import { CROWDED, linkEdges, nextCorner, OPEN } from '../../core/geometry/edge-links'
import { faceAreaVectors } from '../../core/geometry/mesh'
import { weldPositions } from '../../core/geometry/weld'
import { findFlippedFaces } from './flipped'
import { matchSeamVertices } from './seams'

export const SOUND = 0
export const DEGENERATE = 1
export const DUPLICATE = 2

/**
 * A face is a sliver if its width over its length is below this, where a 32-bit float cannot tell its area from zero.
 */
const SLIVER = 1e-6
/** This share of the corners, at each end of each axis, is left out of the size. */
const OUTLYING_SHARE = 0.005

/** The source's faces in their own order and units, with seams welded. Some vertices may be left unused. */
export interface SewnSurface extends Mesh {
  areaVectors: Float32Array
  areas: Float32Array
  /** The diagonal of the box round the faces. */
  size: number
  /** `SOUND`, `DEGENERATE` or `DUPLICATE` for each face. */
  faults: Uint8Array
  /** Two numbers for each duplicate face: the face, and the earlier one that it repeats. */
  duplicates: number[]
  /** The corner across the edge from each corner of a sound face, as `linkEdges` gives it. */
  across: Int32Array
  /** 1 for a face that is wound against the cloth that it is sewn to. */
  flipped: Uint8Array
}

const known = new WeakMap<Mesh, SewnSurface>()

export function surfaceOf(source: Mesh): SewnSurface {
  const surface = known.get(source) ?? sew(source)
  known.set(source, surface)
  return surface
}

function sew(source: Mesh): SewnSurface {
  const { positions, remap } = weldPositions(source.positions, 0)
  const indices = new Uint32Array(source.indices.length)
  const faceCount = indices.length / 3
  const areaVectors = faceAreaVectors(source)
  const surface: SewnSurface = {
    positions,
    indices,
    areaVectors,
    areas: lengthsOf(areaVectors),
    size: sizeOf(source),
    faults: new Uint8Array(faceCount),
    duplicates: [],
    across: new Int32Array(indices.length).fill(OPEN),
    flipped: new Uint8Array(faceCount),
  }
  let loose = relink(surface, renumber(surface, source.indices, remap))
  if (markDuplicates(surface, loose) + markSlivers(surface, loose) > 0)
    loose = relink(surface, withTwins(surface, loose))
  const seams = matchSeamVertices(surface, loose)
  if (seams) {
    loose = relink(surface, renumber(surface, indices, seams))
    if (markDuplicates(surface, loose) > 0) relink(surface, withTwins(surface, loose))
  }
  findFlippedFaces(surface)
  return surface
}

function lengthsOf(vectors: Float32Array): Float32Array {
  const lengths = new Float32Array(vectors.length / 3)
  for (let i = 0; i < lengths.length; i++) {
    const x = vectors[i * 3]
    const y = vectors[i * 3 + 1]
    const z = vectors[i * 3 + 2]
    lengths[i] = Math.sqrt(x * x + y * y + z * z)
  }
  return lengths
}

/**
 * Estimates a mesh's size from a sample of its corners, so that stray vertices do not count. The size only scales
 * tolerances.
 */
function sizeOf({ positions, indices }: Mesh): number {
  const step = Math.ceil(indices.length / 3000)
  const extents = [0, 1, 2].map((axis) => {
    const sample = new Float32Array(Math.ceil(indices.length / step))
    for (let i = 0; i < sample.length; i++) sample[i] = positions[indices[i * step] * 3 + axis]
    const trimmed = Math.floor(sample.length * OUTLYING_SHARE)
    return sample.sort()[sample.length - 1 - trimmed] - sample[trimmed]
  })
  return Math.hypot(...extents)
}

/** Sets the surface's indices, marks the faces that now use a vertex twice, and lists the corners of the sound ones. */
function renumber({ indices, faults }: SewnSurface, old: Uint32Array, remap: Uint32Array): Uint32Array {
  const corners = new Uint32Array(indices.length)
  let used = 0
  for (let face = 0; face < faults.length; face++) {
    const at = face * 3
    const a = remap[old[at]]
    const b = remap[old[at + 1]]
    const c = remap[old[at + 2]]
    indices[at] = a
    indices[at + 1] = b
    indices[at + 2] = c
    faults[face] = a === b || b === c || a === c ? DEGENERATE : faults[face]
    if (faults[face] !== SOUND) continue
    corners[used++] = at
    corners[used++] = at + 1
    corners[used++] = at + 2
  }
  return corners.subarray(0, used)
}

/** Links the corners, and narrows their list to those that are not plain cloth: open, crowded, or of a face glued to its own copy. */
function relink({ indices, positions, across }: SewnSurface, corners: Uint32Array): Uint32Array {
  linkEdges(indices, positions.length / 3, corners, across)
  let used = 0
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i]
    const other = across[corner]
    const next = across[corner % 3 === 2 ? corner - 2 : corner + 1]
    if (other < 0 || (next >= 0 && ((other / 3) | 0) === ((next / 3) | 0))) {
      corners[used++] = corner
    }
  }
  return corners.subarray(0, used)
}

/** The corners to link again after faces among `loose` were dropped. */
function withTwins({ faults, across }: SewnSurface, loose: Uint32Array): Uint32Array {
  const listed = new Uint8Array(across.length)
  const corners: number[] = []
  const add = (corner: number): void => {
    if (corner < 0 || listed[corner] || faults[(corner / 3) | 0] !== SOUND) return
    listed[corner] = 1
    corners.push(corner)
  }
  for (const corner of loose) {
    add(corner)
    add(across[corner])
    if (faults[(corner / 3) | 0] === SOUND) continue
    add(across[nextCorner(corner)])
    add(across[nextCorner(nextCorner(corner))])
  }
  return Uint32Array.from(corners).sort()
}

/** Marks faces with the vertices of an earlier one, in either winding, and returns how many there are. */
function markDuplicates({ indices, faults, across, duplicates }: SewnSurface, loose: Uint32Array): number {
  const before = duplicates.length
  const mask = 2 ** Math.ceil(Math.log2(loose.length + 1)) * 2 - 1
  const table = new Int32Array(mask + 1).fill(-1)
  const has = (face: number, vertex: number): boolean =>
    indices[face * 3] === vertex || indices[face * 3 + 1] === vertex || indices[face * 3 + 2] === vertex
  const scatter = (vertex: number): number => Math.imul(vertex ^ Math.imul(vertex, vertex + 0x3c6ef372), 0x9e3779b1)
  for (let i = 0; i < loose.length; i++) {
    const face = (loose[i] / 3) | 0
    if (across[loose[i]] === OPEN || (i > 0 && ((loose[i - 1] / 3) | 0) === face && across[loose[i - 1]] !== OPEN))
      continue
    const a = indices[face * 3]
    const b = indices[face * 3 + 1]
    const c = indices[face * 3 + 2]
    const hash = (scatter(a) + scatter(b) + scatter(c)) | 0
    let slot = (hash ^ (hash >>> 15)) & mask
    while (table[slot] >= 0 && !(has(table[slot], a) && has(table[slot], b) && has(table[slot], c))) {
      slot = (slot + 1) & mask
    }
    if (table[slot] < 0) table[slot] = face
    else if (table[slot] !== face && faults[face] === SOUND) {
      faults[face] = DUPLICATE
      duplicates.push(face, table[slot])
    }
  }
  return (duplicates.length - before) / 2
}

/** Marks faces without area at a border. One in the midst of cloth stays, since dropping it would open a slit. */
function markSlivers({ positions, indices, areas, faults, across }: SewnSurface, loose: Uint32Array): number {
  let count = 0
  for (let i = 0; i < loose.length; i++) {
    const corner = loose[i]
    const face = (corner / 3) | 0
    if (faults[face] !== SOUND || across[corner] === CROWDED) continue
    const from = indices[corner] * 3
    const to = indices[nextCorner(corner)] * 3
    let lengthSquared = 0
    for (let axis = 0; axis < 3; axis++) lengthSquared += (positions[to + axis] - positions[from + axis]) ** 2
    if (across[corner] !== OPEN || areas[face] > SLIVER * lengthSquared) continue
    faults[face] = DEGENERATE
    count++
  }
  return count
}
