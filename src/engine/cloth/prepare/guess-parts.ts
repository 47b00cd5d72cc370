/** Divides a source into parts for a new config: one part, unless it holds separate garments for separate slots. */
import type { CensusIsland } from '../../../shared/census'
import type { Mesh, SourceMesh, Wearer } from '../../../shared/model'
import { compactIndices, gather } from '../../core/geometry/cloth'
import { findLimbs } from '../../core/geometry/limbs'
import { type Bounds, boundsOf } from '../../core/geometry/mesh'
import { worldMatrices } from '../../core/geometry/rig'
import { piecesOf } from '../../core/geometry/topology'
import { jointPosition } from '../../core/geometry/turn-bones'
import { weldPositions } from '../../core/geometry/weld'
import { boundsOfIslands, faceIslands } from '../census/islands'
import { areaOf, sewnPieces } from '../census/pieces'
import { surfaceOf } from '../census/surface'
import { type Alignment, alignPositions } from './align'

export type Slot = 'Head' | 'Body' | 'Legs' | 'Feet'

export interface GuessedPart {
  slot: Slot
  islands: CensusIsland[]
  tris: number
}

/**
 * Shares of the cloth. An item under the least is a trim, and goes with the nearest garment. So does one under the sure
 * share that lies within the heights of a larger item, as a pocket does.
 */
const SHARE = { least: 0.03, sure: 0.15 }
/** Pieces are sewn together when at least so many of their vertices meet, within this many metres. */
const SEAM_POINTS = 8
const SEAM_GAP = 0.001
const TRIANGLES_PER_SQUARE_METRE = 4000
const FEWEST_TRIANGLES = 1500
const MOST_TRIANGLES = 10_000
/**
 * A new config's budget keeps at least this share of the triangles, since a very dense source has pleats or gathers
 * that its area does not show.
 */
const LEAST_SHARE = 1 / 30

/** `alignment` places the source on `body`. */
export function guessParts(
  source: SourceMesh,
  islands: CensusIsland[],
  body: Wearer,
  alignment: Alignment,
  isFinished = false,
): GuessedPart[] {
  const cloth = islands.filter((island) => !island.avatar)
  const partOf = (slot: Slot, members: CensusIsland[]): GuessedPart => {
    const squareMetres = areaOf(members) * alignment.scale_z ** 2
    const present = members.reduce((sum, island) => sum + island.tris, 0)
    const needed = Math.max(squareMetres * TRIANGLES_PER_SQUARE_METRE, present * LEAST_SHARE)
    const wanted = isFinished ? Infinity : Math.ceil(needed / 100) * 100
    return { slot, islands: members, tris: Math.min(present, MOST_TRIANGLES, Math.max(FEWEST_TRIANGLES, wanted)) }
  }
  const shareAt = heightShares(body)
  const { pieces, pieceOf } = sewnPieces(surfaceOf(source), faceIslands(source).ofFace, islands)
  const worn = pieces.filter((piece) => !piece[0].avatar)
  const items = joinedPieces(source, worn, pieceOf, alignment)
  const total = areaOf(cloth)
  const large = items
    .map((members) => ({ members, share: areaOf(members) / total }))
    .filter(({ share }) => share >= SHARE.least)
    .map((item) => ({ ...item, bounds: placedBounds(item.members, alignment) }))
  const isOnAnother = ({ share, bounds: { min, max } }: (typeof large)[number]): boolean =>
    large.some((other) => other.share > share && other.bounds.min[2] <= min[2] && other.bounds.max[2] >= max[2])
  const garments = large
    .filter((item) => item.share >= SHARE.sure || !isOnAnother(item))
    .map((garment) => ({ ...garment, slot: slotAt(garment.bounds, shareAt) }))
  const slots = [...new Set(garments.map(({ slot }) => slot))]
  if (slots.length < 2) return [partOf(slots[0] ?? slotAt(placedBounds(cloth, alignment), shareAt), cloth)]

  const slotOfIsland = new Map(
    garments.flatMap(({ members, slot }) => members.map((island) => [island, slot] as const)),
  )
  for (const piece of worn.filter(([first]) => !slotOfIsland.has(first))) {
    const bounds = placedBounds(piece, alignment)
    const { slot } = garments.reduce((best, other) =>
      apart(bounds, other.bounds) < apart(bounds, best.bounds) ? other : best,
    )
    for (const island of piece) slotOfIsland.set(island, slot)
  }
  return slots.map((slot) =>
    partOf(
      slot,
      cloth.filter((island) => slotOfIsland.get(island) === slot),
    ),
  )
}

/** The cloth of a guessed part, in engine space. */
export function placedPart(source: SourceMesh, { islands }: GuessedPart, alignment: Alignment): Mesh {
  const surface = surfaceOf(source)
  const { ofFace } = faceIslands(source)
  const isOwn = new Set(islands.map(({ index }) => index))
  const own = surface.indices.filter((_, corner) => isOwn.has(ofFace[Math.floor(corner / 3)]))
  const { indices, kept } = compactIndices(own, surface.positions.length / 3)
  return { positions: alignPositions(gather(surface.positions, 3, kept), alignment), indices }
}

/** The sewn pieces gathered into items: those that meet along an unwelded seam, and those of one named object. */
function joinedPieces(
  source: SourceMesh,
  pieces: CensusIsland[][],
  pieceOf: Int32Array,
  { scale_z }: Alignment,
): CensusIsland[][] {
  const count = pieceOf.reduce((most, piece) => Math.max(most, piece + 1), 0)
  const isWorn = new Set(pieces.map(([{ index }]) => pieceOf[index]))
  const links = [...isWorn].flatMap((piece) => [piece, piece])
  const { ofFace } = faceIslands(source)
  const { remap } = weldPositions(source.positions, SEAM_GAP / scale_z)
  const firstPiece = new Int32Array(remap.length).fill(-1)
  const meetings = new Map<number, Set<number>>()
  for (const [corner, vertex] of source.indices.entries()) {
    const [piece, place] = [pieceOf[ofFace[(corner / 3) | 0]], remap[vertex]]
    if (!isWorn.has(piece)) continue
    if (firstPiece[place] < 0) firstPiece[place] = piece
    const pair = firstPiece[place] * count + piece
    if (firstPiece[place] !== piece) meetings.set(pair, (meetings.get(pair) ?? new Set<number>()).add(place))
  }
  for (const [pair, places] of meetings)
    if (places.size >= SEAM_POINTS) links.push(Math.floor(pair / count), pair % count)

  const named = new Map<string, number>()
  for (const { index, groups } of source.groups.length > 1 ? pieces.flat() : []) {
    for (const group of groups) {
      links.push(named.get(group) ?? pieceOf[index], pieceOf[index])
      named.set(group, pieceOf[index])
    }
  }
  const { ofVertex: itemOf } = piecesOf(Uint32Array.from(links), count, 2)
  const items = new Map<number, CensusIsland[]>()
  for (const island of pieces.flat()) {
    const item = itemOf[pieceOf[island.index]]
    if (!items.get(item)?.push(island)) items.set(item, [island])
  }
  return [...items.values()]
}

function placedBounds(islands: CensusIsland[], alignment: Alignment): Bounds {
  const { x_min, y_min, z_min, x_max, y_max, z_max } = boundsOfIslands(islands)
  return boundsOf(alignPositions(Float32Array.of(x_min, y_min, z_min, x_max, y_max, z_max), alignment))
}

/** Gives the share of an adult's height that a height on this body stands for, whatever the size of its head or legs. */
function heightShares({ mesh, rig }: Wearer): (z: number) => number {
  const { min, max } = boundsOf(mesh.positions)
  const [{ thigh, upperArm }, world] = [findLimbs(rig).l, worldMatrices(rig)]
  const joints = [thigh, upperArm].map((node) => (node === undefined ? Number.NaN : jointPosition(world, node)[2]))
  const isUpright = min[2] < joints[0] && joints[0] < joints[1] && joints[1] < max[2]
  const [heights, shares] = isUpright
    ? [
        [min[2], ...joints, max[2]],
        [0, 0.53, 0.81, 1],
      ]
    : [
        [min[2], max[2]],
        [0, 1],
      ]
  return (z) => {
    const below = Math.max(
      0,
      heights.slice(0, -1).findLastIndex((height) => height <= z),
    )
    return (
      shares[below] +
      ((z - heights[below]) / (heights[below + 1] - heights[below])) * (shares[below + 1] - shares[below])
    )
  }
}

/**
 * Guesses a garment's slot from its height on a standing body, where the neck is at 0.84, the armpits at 0.76 and the
 * knees at 0.29.
 */
function slotAt({ min, max }: Bounds, shareAt: (z: number) => number): Slot {
  const [bottom, top] = [min[2], max[2]].map(shareAt)
  if (bottom > 0.78 && top > 0.92) return 'Head'
  if (bottom < 0.04 && top < 0.36) return 'Feet'
  return top < 0.7 ? 'Legs' : 'Body'
}

/** How far a box's middle lies outside another box, with the distance between their middles to break ties. */
function apart(box: Bounds, other: Bounds): number {
  const middle = (bounds: Bounds, axis: number): number => (bounds.min[axis] + bounds.max[axis]) / 2
  const outside = [0, 1, 2].map((axis) =>
    Math.max(0, other.min[axis] - middle(box, axis), middle(box, axis) - other.max[axis]),
  )
  return Math.hypot(...outside) + 0.01 * Math.abs(middle(box, 2) - middle(other, 2))
}
