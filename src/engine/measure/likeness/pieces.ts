/** Separate pieces of the source, such as beads and strands, that the garment has lost or left floating. */
import type { Mesh, Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { listPieces, type Piece } from '../../core/geometry/list-pieces'
import { pointAt } from '../../core/geometry/mesh'
import { SurfacePoint } from '../../core/geometry/triangle'

export interface PieceChanges {
  count: number
  /** A point of each such piece. */
  lost: Vec3[]
  floating: Vec3[]
}

export interface PieceStates {
  /** The dense mesh's positions before it was refitted and fitted. */
  unbent: Float32Array
  dense: Mesh
  reduced: Mesh
  /** A dropped piece that stands no more metres than this off the cloth is not missed. */
  flatness: number
}

/** A piece with this share of the area is a sheet of cloth, on which smaller pieces may lie. */
const SHEET_SHARE = 0.01
/** In metres: pieces this near are attached to each other, and a piece this far from all others floats. */
const ATTACHED = 0.003
const ADRIFT = 0.012
const PROBES = 24
const DIRECTIONS = [-1, 1].flatMap((x) => [-1, 1].flatMap((y) => [-0.3, 0.6].map((z): Vec3 => [x * 0.6, y * 0.6, z])))

export function comparePieces({ unbent, dense, reduced, flatness }: PieceStates): PieceChanges {
  const [before, after] = [listPieces(dense), listPieces(reduced)]
  if (before.length === 1 && after.length === 1) return { count: 1, lost: [], floating: [] }
  const bvh = new Bvh(dense)
  const hit = new SurfacePoint()
  const pieceOfFace = new Uint32Array(dense.indices.length / 3)
  for (const [index, { faces }] of before.entries()) for (const face of faces) pieceOfFace[face] = index
  const originsOf = (vertices: number[]): Piece[] =>
    vertices.map((vertex) => {
      bvh.closest(...pointAt(reduced.positions, vertex), Infinity, hit)
      return before[pieceOfFace[hit.face]]
    })
  const origins = after.map(({ vertices }) => originsOf(vertices))
  const kept = new Set(origins.flat())

  const sheetArea = SHEET_SHARE * before.reduce((sum, { area }) => sum + area, 0)
  const isNoSheet = Uint8Array.from(
    pieceOfFace,
    (index) => +(before[index].area < sheetArea || !kept.has(before[index])),
  )
  const isMissed = (point: Vec3): boolean => !bvh.closest(...point, flatness, hit, isNoSheet) && isInView(bvh, point)
  const lost = before.flatMap((piece) => {
    const missed = kept.has(piece) ? undefined : probesOf(dense, piece).find(isMissed)
    return missed ? [missed] : []
  })

  const touchesNow = touchTest(new Bvh(reduced), ADRIFT)
  const touchedOnce = touchTest(new Bvh({ positions: unbent, indices: dense.indices }, bvh.tree), ATTACHED)
  const floating = after
    .filter((piece, index) => {
      if (piece.area >= sheetArea || touchesNow(piece)) return false
      const [origin] = origins[index]
      return origin.area >= sheetArea || touchedOnce(origin)
    })
    .map(({ vertices }) => pointAt(reduced.positions, vertices[0]))
  return { count: before.length, lost, floating }
}

function probesOf({ positions }: Mesh, { vertices }: Piece): Vec3[] {
  const stride = Math.ceil(vertices.length / PROBES)
  return vertices.filter((_, at) => at % stride === 0).map((vertex) => pointAt(positions, vertex))
}

function isInView(cloth: Bvh, point: Vec3): boolean {
  return DIRECTIONS.some((direction) => {
    const [x, y, z] = point.map((value, axis) => value + direction[axis] * 1e-4)
    return !cloth.blocks(x, y, z, ...direction, Infinity)
  })
}

/** Tests whether a piece of the mesh has a vertex within `reach` of another piece. */
function touchTest(bvh: Bvh, reach: number): (piece: Piece) => boolean {
  const isOwn = new Uint8Array(bvh.mesh.indices.length / 3)
  const hit = new SurfacePoint()
  return ({ faces, vertices }) => {
    for (const face of faces) isOwn[face] = 1
    const touches = vertices.some((vertex) => bvh.closest(...pointAt(bvh.mesh.positions, vertex), reach, hit, isOwn))
    for (const face of faces) isOwn[face] = 0
    return touches
  }
}
