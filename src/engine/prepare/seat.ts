/** Whether a garment sits on the body, and which alignment would make it. */
import type { Mesh, Vec3 } from '../../shared/model'
import { type Bounds, boundsOf } from '../geometry/mesh'
import { solidOf } from '../geometry/solid'
import { type Alignment, alignPositions, turnedRound } from './align'

/** Enough points on the cloth to know a share to about one part in a hundred. */
export const SEAT_POINTS = 2000
export const NEAR_MM = 30
export const DEEP_MM = 40
export const LEAST_NEAR = 0.05
export const MOST_DEEP = 0.1
/** Below this share, what is inside is a graze, and halving it says nothing about the way the garment faces. */
const LEAST_INSIDE_TO_TURN = 0.04
const SEARCH_POINTS = 160
const SEARCH_STEP = 0.02

export const UNITS = [
  { name: 'metres', scale: 1 },
  { name: 'decimetres', scale: 0.1 },
  { name: 'centimetres', scale: 0.01 },
  { name: 'millimetres', scale: 0.001 },
  { name: 'inches', scale: 0.0254 },
]

/** Shares of the cloth's area. */
export interface Seat {
  alignment: Alignment
  near: number
  inside: number
  deep: number
  sits: boolean
  bounds: Bounds
}

/** `points` are spread evenly over the cloth, in source units. */
export function measureSeat(points: Float32Array, alignment: Alignment, body: Mesh): Seat {
  const solid = solidOf(body)
  const placed = alignPositions(points, alignment)
  const reach = NEAR_MM / 1000
  const counts = { near: 0, inside: 0, deep: 0 }
  for (let i = 0; i < placed.length; i += 3) {
    const distance = solid.signedDistance(placed[i], placed[i + 1], placed[i + 2], reach)
    if (Math.abs(distance) < reach) counts.near++
    if (distance < 0) counts.inside++
    if (distance < -DEEP_MM / 1000) counts.deep++
  }
  const [near, inside, deep] = Object.values(counts).map((count) => (count * 3) / placed.length)
  return { alignment, near, inside, deep, sits: near >= LEAST_NEAR && deep <= MOST_DEEP, bounds: boundsOf(placed) }
}

/** The seat when turned round, if that halves the share of the cloth that is inside the body. */
export function seatIfBackToFront(points: Float32Array, seat: Seat, body: Mesh): Seat | undefined {
  if (seat.inside < LEAST_INSIDE_TO_TURN) return undefined
  const turned = measureSeat(points, turnedRound(seat.alignment), body)
  return turned.inside <= seat.inside / 2 && turned.sits ? turned : undefined
}

/** The choices of unit and up axis under which the garment sits on the body as it is, likeliest first. */
export function fittingSeats(points: Float32Array, body: Mesh): Seat[] {
  const bodyBounds = boundsOf(body.positions)
  const height = bodyBounds.max[2] - bodyBounds.min[2]
  const isWorn = ({ min, max }: Bounds): boolean => {
    // Read in too small a unit, any garment lands between the ankles, where skin is near. Shoes stand on the floor.
    const isOffTheFloor = min[2] > bodyBounds.min[2] + 0.02 * height
    const isTiny = longestSide({ min, max }) < 0.14 * height && max[2] < bodyBounds.min[2] + 0.2 * height
    const isLowAndSmall = max[2] < bodyBounds.min[2] + 0.12 * height && isOffTheFloor
    return !isTiny && !isLowAndSmall && max[2] > bodyBounds.min[2] && min[2] < bodyBounds.max[2]
  }
  return candidates(points, height)
    .filter(({ bounds }) => isWorn(bounds))
    .map(({ alignment }) => measureSeat(points, alignment, body))
    .filter((seat) => seat.sits)
    .sort((a, b) => quality(b) - quality(a))
}

/**
 * The likeliest way to make a garment sit that does not: another unit or up axis, or else a move along the body.
 * A moved garment is a guess, since a tube fits at many heights.
 */
export function bestCorrection(points: Float32Array, body: Mesh, given?: Alignment): Seat | undefined {
  const [fitting] = fittingSeats(points, body)
  if (fitting) return fitting
  const bodyBounds = boundsOf(body.positions)
  const height = bodyBounds.max[2] - bodyBounds.min[2]
  const step = Math.ceil(points.length / 3 / SEARCH_POINTS)
  const few = points.filter((_, i) => Math.floor(i / 3) % step === 0)
  const starts = [...(given ? [given] : []), ...candidates(points, height).map(({ alignment }) => alignment)]
  const seats = starts.flatMap((start) => {
    const slid = slideAlongBody(few, start, body, bodyBounds)
    return slid ? measureSeat(points, slid.alignment, body) : []
  })
  // A small thing finds skin anywhere, so seats are compared by how much skin they cover.
  const coverage = (seat: Seat): number => quality(seat) * seat.alignment.scale_z ** 2
  return seats.filter((seat) => seat.sits && quality(seat) > 0).sort((a, b) => coverage(b) - coverage(a))[0]
}

/** Near the skin and outside it. */
function quality({ near, inside, deep }: Seat): number {
  return near - 1.5 * inside - 3 * deep
}

function longestSide({ min, max }: Bounds): number {
  return Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2])
}

/** Each unit and up axis under which the garment is of a size that the body could wear. */
function candidates(points: Float32Array, bodyHeight: number): { alignment: Alignment; bounds: Bounds }[] {
  const { min, max } = boundsOf(points)
  const corners = Float32Array.of(...min, ...max)
  return UNITS.flatMap(({ scale }) =>
    (['y', 'z'] as const).map((up) => {
      const alignment: Alignment = { scale_z: scale, up, rotate_z_deg: 0, offset: [0, 0, 0] }
      return { alignment, bounds: boundsOf(alignPositions(corners, alignment)) }
    }),
  ).filter(({ bounds }) => longestSide(bounds) > 0.03 * bodyHeight && longestSide(bounds) < 2.5 * bodyHeight)
}

function slideAlongBody(points: Float32Array, start: Alignment, body: Mesh, bodyBounds: Bounds): Seat | undefined {
  const { min, max } = boundsOf(alignPositions(points, start))
  const bodyHeight = bodyBounds.max[2] - bodyBounds.min[2]
  if (longestSide({ min, max }) < 0.1 * bodyHeight || max[2] - min[2] > 1.1 * bodyHeight) return undefined
  const centring = [0, 1].map((axis) => (bodyBounds.min[axis] + bodyBounds.max[axis] - min[axis] - max[axis]) / 2)
  // A garment that is about centred stays as it is: a train or a hood makes its box a poor guide.
  const [x, y] = centring.map((shift, axis) => (Math.abs(shift) > 0.2 * (max[axis] - min[axis]) ? shift : 0))
  let best: Seat | undefined
  for (let z = bodyBounds.min[2] - min[2]; z <= bodyBounds.max[2] - max[2] + 0.1 * bodyHeight; z += SEARCH_STEP) {
    const offset = [x, y, z].map((shift, axis) => Math.round((start.offset[axis] + shift) * 100) / 100 + 0) as Vec3
    const seat = measureSeat(points, { ...start, offset }, body)
    if (seat.sits && (!best || quality(seat) > quality(best))) best = seat
  }
  return best
}
