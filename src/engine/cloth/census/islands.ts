import type { CensusBounds, CensusIsland } from '../../../shared/census'
import type { SourceMesh } from '../../../shared/model'
import { sumOf } from '../../core/geometry/area-sample'
import { piecesOf } from '../../core/geometry/topology'

export interface FaceIslands {
  count: number
  ofFace: Uint32Array
  /** The island of each vertex, or -1 for a vertex that no face uses. */
  ofVertex: Int32Array
  /** The first face of each stretch that shares an island, a group and a material; then the number of faces. */
  runStarts: number[]
}

const known = new WeakMap<SourceMesh, FaceIslands>()

/** The connected pieces as the file shares its vertices, numbered by their first face. */
export function faceIslands(source: SourceMesh): FaceIslands {
  const remembered = known.get(source)
  if (remembered) return remembered
  const { indices, faceGroups, faceMaterials } = source
  const { count, ofVertex } = piecesOf(indices, source.positions.length / 3)
  const ofFace = new Uint32Array(indices.length / 3)
  const runStarts = [0]
  const islands = { count, ofFace, ofVertex, runStarts }
  known.set(source, islands)
  for (let face = 1; face < ofFace.length; face++) {
    ofFace[face] = ofVertex[indices[face * 3]]
    const change =
      (ofFace[face] ^ ofFace[face - 1]) |
      (faceGroups[face] ^ faceGroups[face - 1]) |
      (faceMaterials[face] ^ faceMaterials[face - 1])
    if (change) runStarts.push(face)
  }
  runStarts.push(ofFace.length)
  return islands
}

/** Calls `visit` for each stretch of faces that share an island, a group and a material. */
export function forEachRun(source: SourceMesh, visit: (start: number, end: number) => void): void {
  const { runStarts } = faceIslands(source)
  for (let run = 1; run < runStarts.length; run++) visit(runStarts[run - 1], runStarts[run])
}

export function describeIslands(source: SourceMesh, faceAreas: Float32Array): CensusIsland[] {
  const { count, ofFace, ofVertex } = faceIslands(source)
  const { verts, extents } = measure(source.positions, ofVertex, count)
  const tris = new Uint32Array(count)
  const areas = new Float64Array(count)
  const groups = Array.from({ length: count }, () => new Set<string>())
  const materials = Array.from({ length: count }, () => new Set<string>())
  forEachRun(source, (face, end) => {
    tris[ofFace[face]] += end - face
    areas[ofFace[face]] += sumOf(faceAreas, face, end)
    groups[ofFace[face]].add(source.groups[source.faceGroups[face]])
    materials[ofFace[face]].add(source.materials[source.faceMaterials[face]].name)
  })
  return groups.map((names, index) => ({
    index,
    verts: verts[index],
    tris: tris[index],
    x_min: rounded(extents[index * 6]),
    x_max: rounded(extents[index * 6 + 1]),
    y_min: rounded(extents[index * 6 + 2]),
    y_max: rounded(extents[index * 6 + 3]),
    z_min: rounded(extents[index * 6 + 4]),
    z_max: rounded(extents[index * 6 + 5]),
    area: rounded(areas[index]),
    groups: [...names],
    materials: [...materials[index]],
  }))
}

/** Each island's vertex count, and its lowest and highest value on each axis. */
function measure(
  positions: Float32Array,
  ofVertex: Int32Array,
  count: number,
): { verts: Uint32Array; extents: Float32Array } {
  const verts = new Uint32Array(count)
  const extents = new Float32Array(count * 6)
  for (let vertex = 0; vertex < ofVertex.length; vertex++) {
    const island = ofVertex[vertex]
    if (island < 0) continue
    const isFirst = verts[island]++ === 0
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[vertex * 3 + axis]
      const at = island * 6 + axis * 2
      if (isFirst || value < extents[at]) extents[at] = value
      if (isFirst || value > extents[at + 1]) extents[at + 1] = value
    }
  }
  return { verts, extents }
}

export function boundsOfIslands(islands: CensusBounds[]): CensusBounds {
  const low = (key: keyof CensusBounds): number => islands.reduce((v, island) => Math.min(v, island[key]), Infinity)
  const high = (key: keyof CensusBounds): number => islands.reduce((v, island) => Math.max(v, island[key]), -Infinity)
  return {
    x_min: low('x_min'),
    x_max: high('x_max'),
    y_min: low('y_min'),
    y_max: high('y_max'),
    z_min: low('z_min'),
    z_max: high('z_max'),
  }
}

/** The digits that a 32-bit float really holds, so that 11.126 in the file reads 11.126 in the census. */
function rounded(value: number): number {
  return Number(value.toPrecision(7))
}

/** Island numbers for a message: `island 3`, `islands 0, 1, 2 and 9 more`. */
export function listIslands(islands: number[]): string {
  const more = islands.length > 12 ? ` and ${islands.length - 12} more` : ''
  return `island${islands.length === 1 ? '' : 's'} ${islands.slice(0, 12).join(', ')}${more}`
}
