/** Whether a garment sits on the body, and which alignment would make it. */
import type { Mesh, Vec3 } from '../../../shared/model'
import { type Bounds, boundsOf } from '../../core/geometry/mesh'
import { solidOf } from '../../core/geometry/solid'
import { type Alignment, alignPositions, turnedRound } from './align'

/** Enough points on the cloth to know a share to about one part in a hundred. */
export const SEAT_POINTS = 2000
export const NEAR_MM = 30
export const DEEP_MM = 40
export const LEAST_NEAR = 0.05
export const MOST_DEEP = 0.1
/**
 * The largest share of the cloth that may lie below the floor. A skirt that has slipped to the ankles has more,
 * although its waistband is near skin.
 */
export const MOST_UNDERGROUND = 0.2
const UNDERGROUND_MM = 50
/**
 * Turning a garment round is tried only if this share of it is inside the body. Less is a graze, and says nothing of
 * which way it faces.
 */
const LEAST_INSIDE_TO_TURN = 0.04
/**
 * The least `Seat.wrap` of a worn garment. Real ones measure from about 0 (gloves) to 0.9, and doll-sized ones between
 * the legs under -0.5.
 */
const LEAST_WRAP = -0.3
const SUNK_MM = 10
/**
 * The largest `Seat.sunk` of a garment made for this body. Those draped on it measure 0, and those of another avatar
 * 1.4% or more.
 */
const MOST_SUNK = 0.01
/** A garment with less than this share of its area near the skin may sit on the body only by chance. */
export const BARELY_NEAR = 0.12
/** A cape is at least this many metres long. This share of its top fifth is near skin, and most of the rest is not. */
const SHORTEST_CAPE = 0.5
const LEAST_NEAR_AT_TOP = 0.1
const SEARCH_POINTS = 160
const SEARCH_STEP = 0.02

export const UNITS = [
  { name: 'metres', scale: 1 },
  { name: 'decimetres', scale: 0.1 },
  { name: 'centimetres', scale: 0.01 },
  { name: 'millimetres', scale: 0.001 },
  { name: 'inches', scale: 0.0254 },
]

/** How a garment sits on the body. Unless stated otherwise, each number is a share of the cloth's area. */
export interface Seat {
  alignment: Alignment
  near: number
  inside: number
  /** The share that is deeper inside the body than a simulation leaves cloth. */
  sunk: number
  deep: number
  underground: number
  sits: boolean
  /** Whether it hangs beside the body from its top alone, as a cape does. */
  hangs: boolean
  /** From 1, for cloth that goes round the skin near it, to -1, for cloth that the skin goes round. */
  wrap: number
  bounds: Bounds
}

/** Measures how the garment sits under an alignment. `points` are spread evenly over the cloth, in source units. */
export function measureSeat(points: Float32Array, alignment: Alignment, body: Mesh): Seat {
  const solid = solidOf(body)
  const placed = alignPositions(points, alignment)
  const reach = NEAR_MM / 1000
  const bounds = boundsOf(placed)
  const middleX = (bounds.min[0] + bounds.max[0]) / 2
  const middleY = (bounds.min[1] + bounds.max[1]) / 2
  const share = 3 / placed.length
  const floor = floorOf(body) - UNDERGROUND_MM / 1000
  let [near, inside, sunk, deep, underground, wrap] = [0, 0, 0, 0, 0, 0]
  const length = bounds.max[2] - bounds.min[2]
  let [top, nearAtTop] = [0, 0]
  for (let i = 0; i < placed.length; i += 3) {
    const x = placed[i]
    const y = placed[i + 1]
    const distance = solid.signedDistance(x, y, placed[i + 2], reach)
    if (placed[i + 2] < floor) underground += share
    if (distance < 0) inside += share
    if (distance < -SUNK_MM / 1000) sunk += share
    if (distance < -DEEP_MM / 1000) deep += share
    const isAtTop = placed[i + 2] > bounds.max[2] - length / 5
    if (isAtTop) top += share
    if (Math.abs(distance) >= reach) continue
    near += share
    if (isAtTop) nearAtTop += share
    const outward = (x - solid.hit.x) * (x - middleX) + (y - solid.hit.y) * (y - middleY)
    wrap += (share * outward) / (distance * Math.sqrt((x - middleX) ** 2 + (y - middleY) ** 2)) || 0
  }
  const touchesAtTop = nearAtTop > LEAST_NEAR_AT_TOP * top && nearAtTop > near / 2
  const hangs = length >= SHORTEST_CAPE && touchesAtTop && wrap <= 0 && sunk <= MOST_SUNK
  const sits = (near >= LEAST_NEAR || hangs) && deep <= MOST_DEEP && underground <= MOST_UNDERGROUND
  return { alignment, near, inside, sunk, deep, underground, sits, hangs, wrap: near && wrap / near, bounds }
}

/**
 * Returns the floor's height: zero, unless the body reaches lower. Its lowest point will not do, since a dress form has
 * no legs.
 */
function floorOf({ positions }: Mesh): number {
  let floor = 0
  for (let i = 2; i < positions.length; i += 3) if (positions[i] < floor) floor = positions[i]
  return floor
}

/**
 * Whether the garment looks worn. One that was read in too small a unit may hang between the legs, near skin without
 * being worn.
 */
function isPlausible({ sits, hangs, wrap }: Seat): boolean {
  return sits && (hangs || wrap > LEAST_WRAP)
}

/** Whether the garment was draped on this very body, in its rest pose. Any other needs a refit. */
export function isMadeFor({ near, sunk, hangs }: Seat): boolean {
  return (hangs || near >= BARELY_NEAR) && sunk <= MOST_SUNK
}

/** The seat when turned round, if that halves the share of the cloth that is inside the body. */
export function seatIfBackToFront(points: Float32Array, seat: Seat, body: Mesh): Seat | undefined {
  if (seat.inside < LEAST_INSIDE_TO_TURN) return undefined
  const turned = measureSeat(points, turnedRound(seat.alignment), body)
  return turned.inside <= seat.inside / 2 && turned.sits ? turned : undefined
}

/**
 * The choices of unit and up axis under which the garment sits on the body as it is, likeliest first.
 * `facingDegrees` is where the body faces in its own file, as a garment that was draped on it there does too.
 */
export function fittingSeats(points: Float32Array, body: Mesh, facingDegrees = 0): Seat[] {
  const turn = (360 - (facingDegrees % 360)) % 360
  const seatOf = (alignment: Alignment): Seat => {
    const seat = measureSeat(points, alignment, body)
    const turned = turn === 0 ? seat : measureSeat(points, { ...alignment, rotate_z_deg: turn }, body)
    return quality(turned) > quality(seat) ? turned : seat
  }
  const bodyBounds = boundsOf(body.positions)
  const height = bodyBounds.max[2] - bodyBounds.min[2]
  const isWorn = (bounds: Bounds): boolean => {
    const top = bounds.max[2] - bodyBounds.min[2]
    // Read in far too small a unit, any garment is a speck between the feet.
    const isSpeck = longestSide(bounds) < 0.14 * height && top < 0.2 * height
    return !isSpeck && top > 0 && bounds.min[2] < bodyBounds.max[2]
  }
  return candidates(points, height)
    .filter(({ bounds }) => isWorn(bounds))
    .map(({ alignment }) => seatOf(alignment))
    .filter(isPlausible)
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
  return seats.filter((seat) => isPlausible(seat) && quality(seat) > 0).sort((a, b) => coverage(b) - coverage(a))[0]
}

/** Scores a seat by the share of the cloth that is near the skin and outside it. */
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
    if (isPlausible(seat) && (!best || quality(seat) > quality(best))) best = seat
  }
  return best
}
