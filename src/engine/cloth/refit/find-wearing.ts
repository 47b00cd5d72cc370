/** Finds how a garment was worn: where it goes on the body, and the pose and build of the avatar it was draped on. */
import { InputError } from '../../../shared/errors'
import type { Body, Mesh, Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { type Alignment, unalignPoint } from '../prepare/align'
import { dummyOf } from './dummy'
import type { Extremity, Wishes } from './extremity'
import { figureOf, type PosableBody, poseFigure } from './figure'
import { placeHat } from './hat'
import { seatInPlace } from './in-place'
import { limbAxes, limbsThroughCloth } from './limb-axes'
import { outerPoints } from './outer-points'
import { withoutOutliers } from './outliers'
import { placeShoes } from './shoes'
import { listStarts, startsFrom } from './starts'
import { Trial } from './trial'

export interface Wearing {
  figure: PosableBody
  alignment: Alignment
  /** The figure's freedoms, and the skinning matrices that they give. */
  values: Float64Array
  matrices: Float64Array
  slim: number
  misfit: number
  /** Whether it fits almost as well back to front. */
  isFacingUnsure: boolean
  /** Whether the body at rest wears it already, so that it needs no change. */
  isInPlace?: boolean
  /** A hat or a pair of shoes, which is put on the body at rest with no search for a pose. */
  extremity?: Extremity
}

const CLOTH_POINTS = 1200
const FEWEST_POINTS = 200
/** Each round improves the trials that are left on more points, and keeps the best. */
const ROUNDS = [
  { steps: 8, cloth: 150, skin: 500, kept: 12 },
  { steps: 14, cloth: 350, skin: 1000, kept: 3 },
  { steps: 20, cloth: CLOTH_POINTS, skin: Infinity, kept: 1 },
]
const HELD_STEPS = 15
const CROSSING_COST = 0.25
const CLOSE_CALL = 0.12
const LEEWAY = 0.025
/** A garment that may take any size finds some place where it half fits, so more is asked of it. */
const WORST_MISFITS = { inUnits: 1, free: 0.6 }

/** `cloth` is in source units. With `align`, the search starts from there alone. Throws if nothing fits. */
export function findWearing(cloth: Mesh, body: Body, wishes: Wishes = {}): Wearing {
  const { align: given, size = 1, lift_mm = 0 } = wishes
  const figure = figureOf(body)
  const seat = size === 1 && lift_mm === 0 && seatInPlace(cloth, body, given)
  if (seat) return { ...atRest(figure, seat.alignment), isInPlace: true }
  const extremity = placeOnExtremity(cloth, figure, wishes)
  if (extremity) return { ...atRest(figure, rounded(extremity.alignment)), extremity }
  const dummy = dummyOf(figure)
  const bvh = new Bvh(cloth)
  const outer = withoutOutliers(outerPoints(bvh, CLOTH_POINTS))
  if (outer.points.length < FEWEST_POINTS * 3) refuse('it is flat, with no inside for a body', given)
  const starts = given ? startsFrom(figure, outer.points, given) : listStarts(figure, outer.points)
  if (starts.length === 0) refuse('at no size does it have the proportions of clothing', given)
  const crossings = ({ pose, alignment }: Trial): string[] =>
    limbsThroughCloth(
      bvh,
      limbAxes(figure, pose.matrices).map((axis) => axis.map((point) => unalignPoint(point, alignment))),
      (LEEWAY * figure.size) / alignment.scale_z,
    )
  let trials = starts.map((start) => new Trial(dummy, outer, start))
  let isFacingUnsure = false
  for (const round of ROUNDS) {
    const ranked = trials.map((trial) => {
      trial.improve(round.steps, round.cloth, round.skin)
      return { trial, cost: trial.cost + CROSSING_COST * crossings(trial).length }
    })
    const [first] = ranked.sort((a, b) => a.cost - b.cost)
    const turned = ranked.find(({ trial }) => trial.alignment.rotate_z_deg !== first.trial.alignment.rotate_z_deg)
    if (turned) isFacingUnsure = turned.cost - first.cost < CLOSE_CALL
    trials = ranked.slice(0, round.kept).map(({ trial }) => trial)
  }
  const [best] = trials
  const crossed = crossings(best)
  if (crossed.length > 0) refuse(`however it is worn, the ${crossed.join(' and the ')} would pass through it`, given)
  if (!(best.misfit < WORST_MISFITS[best.start.isInUnits ? 'inUnits' : 'free']))
    refuse('its shape follows the body in no size or pose', given)
  if (size !== 1 || lift_mm !== 0) {
    best.hold(size, lift_mm / 1000)
    best.improve(HELD_STEPS, CLOTH_POINTS, Infinity)
  }
  const { alignment, values, pose, slim, misfit } = best
  return { figure, alignment: rounded(alignment), values, matrices: pose.matrices, slim, misfit, isFacingUnsure }
}

function atRest(figure: PosableBody, alignment: Alignment): Wearing {
  const values = new Float64Array(figure.freedoms.length)
  const { matrices } = poseFigure(figure, values)
  return { figure, alignment, values, matrices, slim: 0, misfit: 0, isFacingUnsure: false }
}

function placeOnExtremity(cloth: Mesh, figure: PosableBody, wishes: Wishes): Extremity | undefined {
  const { up, rotate_z_deg = 0 } = wishes.align ?? {}
  for (const axis of up ? [up] : (['y', 'z'] as const)) {
    const upright: Alignment = { scale_z: 1, up: axis, rotate_z_deg, offset: [0, 0, 0] }
    const found = placeShoes(cloth, figure, upright, wishes) ?? placeHat(cloth, figure.body, upright, wishes)
    if (found) return found
  }
  return undefined
}

/** Short enough to read in a config, and still within a millimetre or so. */
function rounded(alignment: Alignment): Alignment {
  const offset = alignment.offset.map((value) => Math.round(value * 1000) / 1000 + 0) as Vec3
  return { ...alignment, scale_z: Number(alignment.scale_z.toPrecision(4)), offset }
}

function refuse(reason: string, given?: Alignment): never {
  throw new InputError({
    message: `The garment cannot be refitted: ${reason}.`,
    fix: given
      ? 'Remove "align", so that every unit, axis and height is tried.'
      : 'Export one garment as it is draped on a standing person, without the avatar or props, or turn the refit off. For a body of unusual proportions, give the body that the garment was made for.',
  })
}
