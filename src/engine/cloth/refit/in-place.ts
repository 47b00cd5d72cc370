/** Whether a garment is already worn by a body at rest, just as its file has it. */
import type { Body, Mesh } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { type Alignment, alignPositions, alignText } from '../prepare/align'
import { fittingSeats, isMadeFor, SEAT_POINTS, type Seat } from '../prepare/seat'
import { skeletonOf } from './figure'
import { limbAxes, limbsThroughCloth, wraps } from './limb-axes'
import { scatter } from './outer-points'

/** The seat in which the cloth needs no refit, if there is one. With `given`, no other alignment is tried. */
export function seatInPlace(cloth: Mesh, body: Body, given?: Alignment): Seat | undefined {
  const { points } = scatter(cloth, SEAT_POINTS)
  const [seat] = fittingSeats(points, body.mesh).filter(
    ({ alignment }) => !given || alignText(alignment) === alignText(given),
  )
  if (!seat || !isMadeFor(seat)) return undefined
  const axes = limbAxes(skeletonOf(body))
  const placed = new Bvh({ positions: alignPositions(cloth.positions, seat.alignment), indices: cloth.indices })
  // In too small a unit, a jacket stands between the ankles and touches skin without going round anything.
  const isOn = seat.hangs || axes.some((axis) => wraps(alignPositions(points, seat.alignment), axis))
  return isOn && limbsThroughCloth(placed, axes, 0).length === 0 ? seat : undefined
}
