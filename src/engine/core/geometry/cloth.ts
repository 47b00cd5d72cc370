/**
 * Remaps a cloth's data. All code that renumbers vertices or wedges uses these functions, so that no attribute is left
 * behind.
 */
import type { Cloth, Mesh } from '../../../shared/model'
import { isColor, isUvSet, mapAttributes, PARTING } from './attributes'

type NumberArray = Float32Array | Int32Array | Uint32Array | Uint16Array | Uint8Array

/** The chosen rows of a packed array, each `stride` numbers long. */
export function gather<T extends NumberArray>(values: T, stride: number, rows: ArrayLike<number>): T {
  // Every kind of array is copied as 32-bit words, so that V8 compiles the loop once and not for each kind.
  const isWide = values.BYTES_PER_ELEMENT === 4
  const words = isWide ? new Int32Array(values.buffer, values.byteOffset, values.length) : new Int32Array(values)
  const chosen = new Int32Array(rows.length * stride)
  copyRows(words, stride, rows instanceof Uint32Array ? rows : new Uint32Array(rows), chosen)
  return new (values.constructor as new (from: ArrayBufferLike | Int32Array) => T)(isWide ? chosen.buffer : chosen)
}

function copyRows(words: Int32Array, stride: number, rows: Uint32Array, chosen: Int32Array): void {
  for (let row = 0, to = 0; row < rows.length; row++) {
    for (let from = rows[row] * stride, end = to + stride; to < end; ) chosen[to++] = words[from++]
  }
}

export function concat<T extends NumberArray>(arrays: T[]): T {
  const length = arrays.reduce((sum, array) => sum + array.length, 0)
  const joined = new (arrays[0].constructor as new (length: number) => T)(length)
  let used = 0
  for (const array of arrays) {
    joined.set(array, used)
    used += array.length
  }
  return joined
}

/** Renumbers indices in order of first use. `kept` gives the old index of each new one. */
export function compactIndices(indices: Uint32Array, count: number): { indices: Uint32Array; kept: Uint32Array } {
  const renumbered = new Int32Array(count).fill(-1)
  const kept = new Uint32Array(count)
  const compact = new Uint32Array(indices.length)
  let used = 0
  for (let i = 0; i < indices.length; i++) {
    const old = indices[i]
    if (renumbered[old] < 0) {
      kept[used] = old
      renumbered[old] = used++
    }
    compact[i] = renumbered[old]
  }
  return { indices: compact, kept: kept.subarray(0, used) }
}

/** Everything that a cloth holds for each vertex, for the chosen vertices. */
function gatherVertices(
  { positions, targets, authoredPositions }: Cloth,
  vertices: ArrayLike<number>,
): Pick<Cloth, 'positions' | 'targets' | 'authoredPositions'> {
  return {
    positions: gather(positions, 3, vertices),
    ...(targets && {
      targets: targets.map((target) => ({ ...target, positions: gather(target.positions, 3, vertices) })),
    }),
    ...(authoredPositions && { authoredPositions: gather(authoredPositions, 3, vertices) }),
  }
}

type WedgeData = Pick<Cloth, 'uvs' | 'attributes'>

/** Everything that a cloth holds for each wedge, for the chosen wedges. */
export function gatherWedges({ uvs, attributes }: WedgeData, wedges: ArrayLike<number>): WedgeData {
  return {
    uvs: gather(uvs, 2, wedges),
    ...(attributes && { attributes: mapAttributes(attributes, ({ size, values }) => gather(values, size, wedges)) }),
  }
}

/** A new wedge. Its UVs, in every set, are a weighted sum of other wedges'. The rest is a copy of the wedge `like`. */
export interface WedgeMix {
  like: number
  /** The wedge whose vertex colours are copied, if that is not `like`. */
  colorsLike?: number
  wedges: ArrayLike<number>
  weights: number[]
}

/** The cloth's wedges with new ones after them. */
export function appendWedges(cloth: WedgeData, mixes: WedgeMix[]): WedgeData {
  const extended = (values: Float32Array, size: number, name: string): Float32Array => {
    const copies = mixes.map(({ like, colorsLike = like }) => (isColor(name) ? colorsLike : like))
    const added = gather(values, size, copies)
    const isMixed = isUvSet(name)
    for (let i = 0; isMixed && i < added.length; i++) {
      const { wedges, weights } = mixes[(i / size) | 0]
      added[i] = weights.reduce((sum, weight, k) => sum + weight * values[wedges[k] * size + (i % size)], 0)
    }
    return concat([values, added])
  }
  return {
    uvs: extended(cloth.uvs, 2, 'TEXCOORD_0'),
    attributes: mapAttributes(cloth.attributes, ({ size, values }, name) => extended(values, size, name)),
  }
}

/**
 * The cloth on the vertices of `welded`, which has the same faces. `origins` gives the old vertex that each new one
 * takes its morph targets from. Where merged vertices had other offsets, their wedges keep the difference.
 */
export function mergeVertices(cloth: Cloth, welded: Mesh): { cloth: Cloth; origins: Uint32Array } {
  const { indices, wedges } = cloth
  const origins = new Uint32Array(welded.positions.length / 3)
  for (let corner = indices.length - 1; corner >= 0; corner--) origins[welded.indices[corner]] = indices[corner]
  const merged = { ...cloth, ...gatherVertices(cloth, origins), positions: welded.positions, indices: welded.indices }
  for (const { name, positions: offsets } of cloth.targets ?? []) {
    const earlier = cloth.attributes?.[PARTING + name]?.values
    const values = new Float32Array((cloth.uvs.length / 2) * 3)
    for (let corner = 0; corner < indices.length; corner++) {
      const [own, kept, at] = [indices[corner] * 3, origins[welded.indices[corner]] * 3, wedges[corner] * 3]
      for (let i = 0; i < 3; i++) values[at + i] = offsets[own + i] - offsets[kept + i] + (earlier?.[at + i] ?? 0)
    }
    if (values.some(Boolean)) merged.attributes = { ...merged.attributes, [PARTING + name]: { size: 3, values } }
  }
  return { cloth: merged, origins }
}

/** Drops the vertices and wedges that no face uses. `vertices` gives the old index of each vertex that is left. */
export function compactCloth(cloth: Cloth): { cloth: Cloth; vertices: Uint32Array } {
  const vertices = compactIndices(cloth.indices, cloth.positions.length / 3)
  const wedges = compactIndices(cloth.wedges, cloth.uvs.length / 2)
  return {
    vertices: vertices.kept,
    cloth: {
      ...gatherVertices(cloth, vertices.kept),
      indices: vertices.indices,
      wedges: wedges.indices,
      ...gatherWedges(cloth, wedges.kept),
      faceMaterials: cloth.faceMaterials,
    },
  }
}

/** The chosen faces as a cloth of their own. */
export function selectFaces(cloth: Cloth, faces: ArrayLike<number>): { cloth: Cloth; vertices: Uint32Array } {
  return compactCloth({
    ...cloth,
    indices: gather(cloth.indices, 3, faces),
    wedges: gather(cloth.wedges, 3, faces),
    faceMaterials: gather(cloth.faceMaterials, 1, faces),
  })
}

/** The vertex that each wedge belongs to. With `gather`, it gives the split vertices that a GPU or a file wants. */
export function wedgeVertices({ indices, wedges, uvs }: Cloth): Uint32Array {
  const vertices = new Uint32Array(uvs.length / 2)
  for (let corner = 0; corner < indices.length; corner++) vertices[wedges[corner]] = indices[corner]
  return vertices
}
