/** Settles the alignment, and stops a garment that is not on the body before a later gate could pass it. */

import { InputError } from '../../../shared/errors'
import type { Mesh } from '../../../shared/model'
import { boundsOf } from '../../core/geometry/mesh'
import type { Reporter } from '../../core/reporter'
import { type Alignment, alignPositions, alignText } from './align'
import {
  bestCorrection,
  DEEP_MM,
  fittingSeats,
  isMadeFor,
  LEAST_NEAR,
  MOST_DEEP,
  MOST_UNDERGROUND,
  measureSeat,
  NEAR_MM,
  type Seat,
  seatIfBackToFront,
  UNITS,
} from './seat'

/** Tries a refit, and says how to ask for it if it works. */
type RefitAdvice = () => Promise<string | undefined>

/**
 * `points` are spread evenly over the cloth, in source units. Without `given`, the units and the up axis are worked out.
 * An error has the place `align` and no file.
 */
export async function placeGarment(
  points: Float32Array,
  body: Mesh,
  given: Alignment | undefined,
  log: Reporter['log'],
  refitAdvice?: RefitAdvice,
): Promise<Alignment> {
  const refuse = (message: string, fix: string): never => {
    throw new InputError({ place: 'align', message, fix })
  }
  const correction = (): Promise<string> => correctionAdvice(points, body, given, refitAdvice)
  const seat = given ? measureSeat(points, given, body) : await onlyFittingSeat(points, body, refuse, correction)
  const turned = seatIfBackToFront(points, seat, body)
  const advice = turned && backToFrontAdvice(seat, turned)
  if (!seat.sits) {
    refuse(`The garment does not sit on the body: ${whyNot(seat, body)}.`, advice ?? (await correction()))
  }
  if (turned && !given) {
    log('info', `The source is in ${describeUnits(turned.alignment)}, and back to front, so it is turned round.`)
    return turned.alignment
  }
  if (advice) log('warn', advice, 'placement')
  if (!given) log('info', `The source is in ${describeUnits(seat.alignment)}.`)
  return seat.alignment
}

export function describeUnits({ scale_z, up }: Alignment): string {
  return `${UNITS.find(({ scale }) => scale === scale_z)?.name ?? `units of ${scale_z} m`} with ${up.toUpperCase()} up`
}

function backToFrontAdvice(seat: Seat, turned: Seat): string {
  return `The garment looks back to front: ${percent(seat.inside)} of it is inside the body, and ${percent(turned.inside)} when turned round. To turn it, set ${alignText(turned.alignment)}.`
}

async function onlyFittingSeat(
  points: Float32Array,
  body: Mesh,
  refuse: (message: string, fix: string) => never,
  correction: () => Promise<string>,
): Promise<Seat> {
  const seats = fittingSeats(points, body)
  if (seats.length === 1) return seats[0]
  if (seats.length > 1) {
    const choices = seats.map(
      ({ alignment, bounds, near, inside }) =>
        `\n  ${alignText(alignment)}  ${describeUnits(alignment)}: ${heights(bounds)}, ${percent(near)} near the skin, ${percent(inside)} inside`,
    )
    refuse(
      'The garment sits on the body in more than one unit.',
      `Add the right line to the config:${choices.join('')}`,
    )
  }
  const choices = UNITS.map(({ name, scale }) => {
    const placed = alignPositions(points, { scale_z: scale, up: 'y', rotate_z_deg: 0, offset: [0, 0, 0] })
    return `\n  "scale_z": ${scale}  ${name}: ${heights(boundsOf(placed))}`
  })
  return refuse(
    'The garment does not sit on the body in any unit, with Y or Z up.',
    `${await correction()} The body reaches ${heights(boundsOf(body.positions))}; with Y up the garment would reach:${choices.join('')}`,
  )
}

function whyNot({ near, deep, underground, bounds }: Seat, body: Mesh): string {
  if (near >= LEAST_NEAR && underground > MOST_UNDERGROUND) return `${percent(underground)} of it is below the floor`
  if (near >= LEAST_NEAR) {
    return `${percent(deep)} of it is over ${DEEP_MM} mm inside, and at most ${percent(MOST_DEEP)} may be`
  }
  return `${percent(near)} of it is within ${NEAR_MM} mm of the skin, and at least ${percent(LEAST_NEAR)} must be. It reaches ${heights(bounds)} and the body ${heights(boundsOf(body.positions))}`
}

/**
 * Advises a correction that was tried and works: other units, a refit, or a move along the body. A move comes last,
 * since cloth that was made for another body may clear this one anywhere, as a shirt does round the ankles.
 */
async function correctionAdvice(
  points: Float32Array,
  body: Mesh,
  given?: Alignment,
  refitAdvice?: RefitAdvice,
): Promise<string> {
  const seat = bestCorrection(points, body, given)
  const sits = seat && isMadeFor(seat)
  const advice =
    sits && `It sits with ${alignText(seat.alignment)} (${describeUnits(seat.alignment)}, ${heights(seat.bounds)}).`
  if (advice && !seat.alignment.offset.some(Boolean)) return advice
  const refit = await refitAdvice?.()
  if (refit) return refit
  if (advice) return `${advice} That height is a guess: check it in the viewport.`
  return `No other unit or height${refitAdvice ? ', and no refit,' : ''} puts it on this body. Export it as draped on this body, or place it with "align".`
}

function heights({ min, max }: Seat['bounds']): string {
  const metres = (value: number): number => Number(Math.abs(value) < 0.1 ? value.toFixed(3) : value.toFixed(2)) + 0
  return `from ${metres(min[2])} to ${metres(max[2])} m`
}

function percent(share: number): string {
  return `${Math.round(share * 100)}%`
}
