import type { Mesh } from '../../../shared/model'
import { faceAreaVectors } from '../../core/geometry/mesh'
import { piecesOf } from '../../core/geometry/topology'

/** What several steps of a reduction need to know of the dense mesh, measured once. */
export interface Facts extends Mesh {
  /** A unit normal a face. */
  normals: Float32Array
  areas: Float32Array
  area: number
  pieceOfVertex: Int32Array
  pieceAreas: Float64Array
}

export function factsOf({ positions, indices }: Mesh): Facts {
  const normals = faceAreaVectors({ positions, indices })
  const { count, ofVertex: pieceOfVertex } = piecesOf(indices, positions.length / 3)
  const areas = new Float32Array(indices.length / 3)
  const pieceAreas = new Float64Array(count)
  for (let i = 0; i < normals.length; i += 3) {
    const area = Math.sqrt(normals[i] ** 2 + normals[i + 1] ** 2 + normals[i + 2] ** 2)
    areas[i / 3] = area
    pieceAreas[pieceOfVertex[indices[i]]] += area
    if (area > 0) for (let axis = i; axis < i + 3; axis++) normals[axis] /= area
  }
  const area = pieceAreas.reduce((sum, piece) => sum + piece, 0)
  return { positions, indices, normals, areas, area, pieceOfVertex, pieceAreas }
}

/** The cosine of the angle between two faces' normals. */
export function agreement(normals: Float32Array, a: number, b: number): number {
  return (
    normals[a * 3] * normals[b * 3] + normals[a * 3 + 1] * normals[b * 3 + 1] + normals[a * 3 + 2] * normals[b * 3 + 2]
  )
}
