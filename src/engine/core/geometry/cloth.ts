import type { Cloth } from '../../../shared/model'

type NumberArray = Float32Array | Int32Array | Uint32Array | Uint16Array | Uint8Array

/** The chosen rows of a packed array, each `stride` numbers long. */
export function gather<T extends NumberArray>(values: T, stride: number, rows: ArrayLike<number>): T {
  const chosen = new (values.constructor as new (length: number) => T)(rows.length * stride)
  for (let row = 0, to = 0; row < rows.length; row++) {
    for (let from = rows[row] * stride, end = to + stride; to < end; ) chosen[to++] = values[from++]
  }
  return chosen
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
export function gatherVertices(
  { positions, targets }: Cloth,
  vertices: ArrayLike<number>,
): Pick<Cloth, 'positions' | 'targets'> {
  return {
    positions: gather(positions, 3, vertices),
    ...(targets && {
      targets: targets.map((target) => ({ ...target, positions: gather(target.positions, 3, vertices) })),
    }),
  }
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
      uvs: gather(cloth.uvs, 2, wedges.kept),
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
