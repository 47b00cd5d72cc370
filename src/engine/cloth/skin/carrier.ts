/**
 * The carrier is the cloth that gets weights of its own and is repaired. Trims (buttons, topstitch, belt loops) and
 * the fine detail of a very dense mesh follow it, so they can neither drift off nor slow the solve.
 */
import { MeshoptSimplifier } from 'meshoptimizer/simplifier'
import type { Mesh, Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { compactIndices, gather } from '../../core/geometry/cloth'
import { listPieces, type Piece } from '../../core/geometry/list-pieces'
import { boundsOf, pointAt } from '../../core/geometry/mesh'
import { adjacencyOf, edgesOf } from '../../core/geometry/topology'
import { SurfacePoint } from '../../core/geometry/triangle'

const MAX_CARRIER_FACES = 12_000
const CARRIER_ERROR = 0.01
/**
 * A trim has at most this share of the largest piece's area, and all of it lies within this many metres of other cloth.
 */
const TRIM_AREA_SHARE = 0.1
const TRIM_REACH = 0.02
/**
 * A trim no larger than this across, such as a button, is rigid. All of it follows one point of the cloth, within this
 * reach.
 */
const HARD_SIZE = 0.08
const HARD_REACH = 0.06
/** A piece that is larger than this across and has an open edge is cloth, such as a cuff or a label, and is not hard. */
const SCRAP_SIZE = 0.04

export interface Carrier {
  mesh: Mesh
  /** The cloth's vertex for each of the carrier's. */
  vertices: Uint32Array
  /** The cloth's other vertices, each with the point of the carrier that it follows. */
  followers: { vertex: number; face: number; u: number; v: number }[]
  trims: number
}

export async function findCarrier(cloth: Mesh): Promise<Carrier> {
  const count = cloth.positions.length / 3
  const pieces = listPieces(cloth)
  const largest = pieces.reduce((most, piece) => Math.max(most, piece.area), 0)
  const isLarge = (piece: Piece): boolean => piece.area > largest * TRIM_AREA_SHARE
  const large = pieces.every(isLarge) ? undefined : new Bvh(await surfaceOf(cloth, pieces.filter(isLarge)))
  const trims = new Set(pieces.filter((piece) => large && !isLarge(piece) && isTrim(cloth, piece, large)))
  const own = pieces.filter((piece) => !trims.has(piece))
  const { indices, kept } = compactIndices((await surfaceOf(cloth, own)).indices, count)
  const mesh = { positions: gather(cloth.positions, 3, kept), indices }
  const carrier: Carrier = { mesh, vertices: kept, followers: [], trims: trims.size }
  if (kept.length === count) return carrier

  const isCarried = new Uint8Array(count)
  for (const vertex of kept) isCarried[vertex] = 1
  const bvh = new Bvh(mesh)
  const hit = new SurfacePoint()
  for (const piece of pieces) {
    const centre = trims.has(piece) ? rigidCentre(cloth, piece) : undefined
    if (centre) bvh.closest(...centre, Infinity, hit)
    for (const vertex of piece.vertices) {
      if (isCarried[vertex]) continue
      if (!centre) bvh.closest(...pointAt(cloth.positions, vertex), Infinity, hit)
      carrier.followers.push({ vertex, face: hit.face, u: hit.u, v: hit.v })
    }
  }
  return carrier
}

async function surfaceOf({ positions, indices }: Mesh, pieces: Piece[]): Promise<Mesh> {
  const faces = pieces.flatMap((piece) => piece.faces)
  const chosen = gather(indices, 3, faces)
  if (faces.length <= MAX_CARRIER_FACES) return { positions, indices: chosen }
  await MeshoptSimplifier.ready
  const [simplified] = MeshoptSimplifier.simplify(chosen, positions, 3, MAX_CARRIER_FACES * 3, CARRIER_ERROR, [
    'ErrorAbsolute',
    'Regularize',
  ])
  return { positions, indices: simplified }
}

function isTrim(cloth: Mesh, piece: Piece, large: Bvh): boolean {
  const hit = new SurfacePoint()
  const centre = rigidCentre(cloth, piece)
  if (centre) return large.closest(...centre, HARD_REACH, hit)
  return piece.vertices.every((vertex) => large.closest(...pointAt(cloth.positions, vertex), TRIM_REACH, hit))
}

function rigidCentre(cloth: Mesh, piece: Piece): Vec3 | undefined {
  const centre = hardCentre(cloth, piece)
  if (!centre) return undefined
  const { indices, kept } = compactIndices(gather(cloth.indices, 3, piece.faces), cloth.positions.length / 3)
  const positions = gather(cloth.positions, 3, kept)
  const isSmall = positions.every((value, i) => Math.abs(value - centre[i % 3]) <= SCRAP_SIZE / 2)
  return isSmall || edgesOf(adjacencyOf({ positions, indices }), true).length === 0 ? centre : undefined
}

/** The middle of a piece that is small enough to be a hard thing. */
export function hardCentre(cloth: Mesh, piece: Piece): [number, number, number] | undefined {
  const { min, max } = boundsOf(gather(cloth.positions, 3, piece.vertices))
  if (max.some((high, axis) => high - min[axis] > HARD_SIZE)) return undefined
  return [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2]
}
