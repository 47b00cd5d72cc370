import type { Mesh } from '../../../shared/model'
import { faceAreas } from './mesh'
import { piecesOf } from './topology'

/** A connected piece of a mesh. */
export interface Piece {
  vertices: number[]
  faces: number[]
  area: number
}

export function listPieces(mesh: Mesh): Piece[] {
  const { count, ofVertex } = piecesOf(mesh.indices, mesh.positions.length / 3)
  const pieces = Array.from({ length: count }, (): Piece => ({ vertices: [], faces: [], area: 0 }))
  for (let vertex = 0; vertex < ofVertex.length; vertex++) pieces[ofVertex[vertex]]?.vertices.push(vertex)
  faceAreas(mesh).forEach((area, face) => {
    const piece = pieces[ofVertex[mesh.indices[face * 3]]]
    piece.faces.push(face)
    piece.area += area
  })
  return pieces
}
