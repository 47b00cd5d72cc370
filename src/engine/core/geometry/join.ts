import type { Mesh } from '../../../shared/model'
import { mergeMeshes } from './mesh'
import { weldPositions } from './weld'

/** Several parts as one mesh with one vertex a position, so that a seam between parts is treated once. */
export interface Joined {
  mesh: Mesh
  /** For each part, the joined vertex of each of its own. */
  vertices: Uint32Array[]
  /** The first part that uses each vertex. */
  partOfVertex: Uint16Array
  partOfFace: Uint16Array
}

/** Parts that share a seam have the very same positions along it. */
const SAME_POSITION = 1e-7

export function joinMeshes(meshes: Mesh[]): Joined {
  const merged = mergeMeshes(meshes)
  const { positions, remap } =
    meshes.length > 1
      ? weldPositions(merged.positions, SAME_POSITION)
      : { positions: merged.positions, remap: countUpTo(merged.positions.length / 3) }
  const partOfVertex = new Uint16Array(positions.length / 3)
  const partOfFace = new Uint16Array(merged.indices.length / 3)
  const vertices: Uint32Array[] = []
  let vertexEnd = remap.length
  let faceEnd = partOfFace.length
  for (let part = meshes.length - 1; part >= 0; part--) {
    const faceStart = faceEnd - meshes[part].indices.length / 3
    vertices[part] = remap.subarray(vertexEnd - meshes[part].positions.length / 3, vertexEnd)
    if (meshes.length > 1) for (const vertex of vertices[part]) partOfVertex[vertex] = part
    partOfFace.fill(part, faceStart, faceEnd)
    vertexEnd -= vertices[part].length
    faceEnd = faceStart
  }
  const indices = meshes.length > 1 ? merged.indices.map((vertex) => remap[vertex]) : merged.indices
  return { mesh: { positions, indices }, vertices, partOfVertex, partOfFace }
}

export function countUpTo(count: number): Uint32Array {
  const numbers = new Uint32Array(count)
  for (let i = 0; i < count; i++) numbers[i] = i
  return numbers
}
