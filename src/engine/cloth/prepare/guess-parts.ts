/** Divides a source into parts for a new config: one part, unless it holds separate garments for separate slots. */
import type { CensusIsland } from '../../../shared/census'
import type { Mesh, SourceMesh } from '../../../shared/model'
import { type Bounds, boundsOf } from '../../core/geometry/mesh'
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

/** A piece with less of the cloth than this is a pocket or a trim, and goes with the nearest garment. */
const LEAST_GARMENT_SHARE = 0.15
const TRIANGLES_PER_SQUARE_METRE = 4000
const FEWEST_TRIANGLES = 1500
const MOST_TRIANGLES = 10_000
/**
 * A new config's budget keeps at least this share of the triangles, since a very dense source has pleats or gathers
 * that its area does not show.
 */
const LEAST_SHARE = 1 / 30

/** Without an alignment nothing is known of size or place, and the guess is one part for the body. */
export function guessParts(
  source: SourceMesh,
  islands: CensusIsland[],
  body: Mesh,
  alignment?: Alignment,
  isFinished = false,
): GuessedPart[] {
  const cloth = islands.filter((island) => !island.avatar)
  const partOf = (slot: Slot, members: CensusIsland[]): GuessedPart => {
    const squareMetres = alignment ? areaOf(members) * alignment.scale_z ** 2 : 1
    const present = members.reduce((sum, island) => sum + island.tris, 0)
    const needed = Math.max(squareMetres * TRIANGLES_PER_SQUARE_METRE, present * LEAST_SHARE)
    const wanted = isFinished ? Infinity : Math.ceil(needed / 100) * 100
    return { slot, islands: members, tris: Math.min(present, MOST_TRIANGLES, Math.max(FEWEST_TRIANGLES, wanted)) }
  }
  if (!alignment) return [partOf('Body', cloth)]

  const bodyBounds = boundsOf(body.positions)
  const pieces = sewnPieces(surfaceOf(source), faceIslands(source).ofFace, islands)
    .pieces.filter((piece) => !piece[0].avatar)
    .map((members) => ({ members, bounds: placedBounds(members, alignment) }))
  const leastArea = LEAST_GARMENT_SHARE * areaOf(cloth)
  const garments = pieces
    .filter(({ members }) => areaOf(members) >= leastArea)
    .map(({ bounds }) => ({ bounds, slot: slotAt(bounds, bodyBounds) }))
  const slots = [...new Set(garments.map(({ slot }) => slot))]
  if (slots.length < 2) return [partOf(slots[0] ?? slotAt(placedBounds(cloth, alignment), bodyBounds), cloth)]

  const slotOf = (bounds: Bounds): Slot =>
    garments.reduce((best, other) => (apart(bounds, other.bounds) < apart(bounds, best.bounds) ? other : best)).slot
  return slots.map((slot) => {
    const members = pieces.filter(({ bounds }) => slotOf(bounds) === slot).flatMap((piece) => piece.members)
    return partOf(
      slot,
      members.sort((a, b) => a.index - b.index),
    )
  })
}

function placedBounds(islands: CensusIsland[], alignment: Alignment): Bounds {
  const { x_min, y_min, z_min, x_max, y_max, z_max } = boundsOfIslands(islands)
  return boundsOf(alignPositions(Float32Array.of(x_min, y_min, z_min, x_max, y_max, z_max), alignment))
}

/**
 * Guesses a garment's slot from its height on a standing body, where the neck is at 0.84, the armpits at 0.76 and the
 * knees at 0.29.
 */
function slotAt({ min, max }: Bounds, body: Bounds): Slot {
  const [bottom, top] = [min[2], max[2]].map((z) => (z - body.min[2]) / (body.max[2] - body.min[2]))
  if (bottom > 0.78 && top > 0.92) return 'Head'
  if (bottom < 0.04 && top < 0.36) return 'Feet'
  return top < 0.73 ? 'Legs' : 'Body'
}

/** How far a box's middle lies outside another box, with the distance between their middles to break ties. */
function apart(box: Bounds, other: Bounds): number {
  const middle = (bounds: Bounds, axis: number): number => (bounds.min[axis] + bounds.max[axis]) / 2
  const outside = [0, 1, 2].map((axis) =>
    Math.max(0, other.min[axis] - middle(box, axis), middle(box, axis) - other.max[axis]),
  )
  return Math.hypot(...outside) + 0.01 * Math.abs(middle(box, 2) - middle(other, 2))
}
