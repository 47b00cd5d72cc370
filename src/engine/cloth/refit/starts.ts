/** The readings of a file that are worth a trial: its up axis, facing and size, and where on the body it goes. */
import type { Vec3 } from '../../../shared/model'
import { SIDES } from '../../core/geometry/limbs'
import { boundsOf, pointAt } from '../../core/geometry/mesh'
import { restArmLift } from '../../core/geometry/stance'
import { type Alignment, alignPositions } from '../prepare/align'
import { UNITS } from '../prepare/seat'
import { DEGREE, type PosableBody } from './figure'
import { middleOf } from './limb-axes'
import { meanOf, type Start } from './trial'

/** Upper arms from horizontal, in degrees: a T-pose, an A-pose and hanging. */
const ARM_LIFTS = [0, -45, -75]
/** Where a garment's top may be, as a share of the body's height: neck, bust and waist. */
const TOPS = [0.86, 0.76, 0.61]
/** A garment whose top is below this share of the height has no sleeves. */
const LOWEST_SLEEVE = 0.78
const KNEE = 0.3
/** How deep the upper part of a garment may be from front to back, in metres. */
const DEPTHS = [0.21, 0.27]
/** In a real unit it may be anything from a boot to a padded coat. */
const UNIT_DEPTHS = { least: 0.11, most: 0.42 }
/** Hats and shoes are no taller than this share of the height, and a hat's top is at this one. */
const SMALL = 0.3
const CROWN = 1.02
const MIRROR_GAP = 0.042
const MIRROR_POINTS = 150
const SLICES = 8
/** A size within this factor of a real unit's is that unit, on an avatar of another height. */
const UNIT_FACTOR = 1.25
/** How far the scale may stray. A garment at worn height may stray more, since its height also fixes its size. */
const SCALE_SPREADS = { atWornHeight: 0.05, inUnits: 0.025, free: 0.15 }
const FLOOR_REACH = 0.25
/** Most files have Y up and a real unit, face forward and stand where the avatar did. Anything else must fit better. */
const HANDICAPS = { zUp: 0.03, turned: 0.16, moved: 0.25, belowKnee: 0.25, noUnit: 0.18 }
/**
 * Necklines and waistbands are mostly higher at the back. This much higher, in metres, counts in full.
 * Loose trousers fit either way round, so a waistband outweighs the way that the file faces.
 */
const RISE = { full: 0.02, neckline: 0.06, waistband: 0.11 }

export function listStarts(figure: PosableBody, points: Float32Array): Start[] {
  const alignments = (['y', 'z'] as const).flatMap((up) => {
    const upright: Alignment = { scale_z: 1, up, rotate_z_deg: 0, offset: [0, 0, 0] }
    const turns = squaringTurns(alignPositions(points, upright)).flatMap((turn) => [turn, turn + 180])
    return turns.flatMap((degrees) => placings(figure, points, { ...upright, rotate_z_deg: degrees }))
  })
  return alignments.flatMap((alignment) => startsFrom(figure, points, alignment))
}

/** A start for each way in which the arms may have been held. */
export function startsFrom(figure: PosableBody, points: Float32Array, alignment: Alignment): Start[] {
  const { size, floor, height, freedoms } = figure
  const { scale_z, up, rotate_z_deg, offset } = alignment
  const unit = UNITS.find(({ scale }) => isNearly(scale_z, scale * size))
  const isAtWornHeight = unit !== undefined && Math.abs(offset[2] - floor) < FLOOR_REACH * size
  const scale = unit
    ? { likely: unit.scale * size, spread: isAtWornHeight ? SCALE_SPREADS.atWornHeight : SCALE_SPREADS.inUnits }
    : { likely: scale_z, spread: SCALE_SPREADS.free }
  const placed = alignPositions(points, alignment)
  const top = boundsOf(placed).max[2]
  const [middle] = meanOf(placed)
  const isSymmetric = mirrorGap(placed, middle) < MIRROR_GAP * size
  const centred: Vec3 = isSymmetric ? [offset[0] + middleOf(figure, 'thigh')[0] - middle, offset[1], offset[2]] : offset
  const mayHaveSleeves = top > floor + LOWEST_SLEEVE * height
  const handicap =
    -(mayHaveSleeves ? RISE.neckline : RISE.waistband) * Math.tanh(riseAtBack(placed) / (RISE.full * size)) +
    (up === 'z' ? HANDICAPS.zUp : 0) +
    (Math.cos(rotate_z_deg * DEGREE) < 0.1 ? HANDICAPS.turned : 0) +
    (top < floor + KNEE * height ? HANDICAPS.belowKnee : 0) +
    (isAtWornHeight ? 0 : HANDICAPS.moved) +
    (unit ? 0 : HANDICAPS.noUnit)
  return (mayHaveSleeves ? ARM_LIFTS : [0]).map((lift) => {
    const values = new Float64Array(freedoms.length)
    for (const side of SIDES) {
      values[freedoms.findIndex(({ name }) => name === `arm_lift_${side}`)] =
        lift * DEGREE - restArmLift(figure.body.rig, side)
    }
    return {
      alignment: { scale_z, up, rotate_z_deg, offset: centred },
      values,
      scale,
      isInUnits: unit !== undefined,
      isAtWornHeight,
      isSymmetric,
      handicap,
    }
  })
}

/** The garment as its file has it in each unit that could be worn, then hung from each place where a top may be. */
function placings(figure: PosableBody, points: Float32Array, facing: Alignment): Alignment[] {
  const { size, floor, height } = figure
  const turned = alignPositions(points, facing)
  const { min, max } = boundsOf(turned)
  const [x, y] = meanOf(upperHalf(turned))
  const [bodyX, bodyY] = middleOf(figure, 'thigh')
  const placed = (scale: number, lift: number): Alignment => {
    const offset: Vec3 = [bodyX - x * scale, bodyY - 0.02 * size - y * scale, floor + lift]
    return { ...facing, scale_z: scale, offset }
  }
  const asWorn = UNITS.map(({ scale }) => scale * size)
    .filter((scale) => max[2] * scale < 1.15 * height && min[2] * scale > -0.1 * height)
    .filter((scale) => Math.max(max[0] - min[0], max[2] - min[2]) * scale > 0.1 * height)
    .map((scale) => placed(scale, 0))
  const depth = upperDepth(turned)
  const inUnits = UNITS.map(({ scale }) => scale * size).filter(
    (scale) => depth * scale > UNIT_DEPTHS.least * size && depth * scale < UNIT_DEPTHS.most * size,
  )
  const free = DEPTHS.map((wanted) => (wanted * size) / depth).filter((scale) =>
    inUnits.every((unit) => !isNearly(scale, unit)),
  )
  const hung = [...inUnits, ...free].flatMap((scale) => {
    const length = ((max[2] - min[2]) * scale) / height
    const ends = length < SMALL && inUnits.includes(scale) ? [CROWN, length] : []
    return [...TOPS.filter((top) => length < top + 0.15), ...ends].map((top) =>
      placed(scale, top * height - max[2] * scale),
    )
  })
  return [...asWorn, ...hung]
}

const isNearly = (scale: number, unit: number): boolean => Math.abs(Math.log(scale / unit)) < Math.log(UNIT_FACTOR)

/** Nine in ten points, mirrored left to right about `middle`, are this near to some point. */
function mirrorGap(points: Float32Array, middle: number): number {
  const gaps = new Float32Array(MIRROR_POINTS).map((_, index) => {
    const [x, y, z] = pointAt(points, index)
    let least = Infinity
    for (let i = 0; i < points.length; i += 3) {
      least = Math.min(least, (points[i] + x - 2 * middle) ** 2 + (points[i + 1] - y) ** 2 + (points[i + 2] - z) ** 2)
    }
    return Math.sqrt(least)
  })
  return gaps.sort()[Math.floor(0.9 * MIRROR_POINTS)]
}

/** How much higher the garment reaches at the middle of its back than at the middle of its front. */
function riseAtBack(points: Float32Array): number {
  const upper = upperHalf(points)
  const [x] = meanOf(upper)
  const { min, max } = boundsOf(upper)
  const middle = upper.filter((_, i) => Math.abs(upper[i - (i % 3)] - x) < 0.06 * (max[0] - min[0]))
  const [, y] = meanOf(middle)
  const topOf = (side: number): number =>
    boundsOf(middle.filter((_, i) => (middle[i - (i % 3) + 1] - y) * side > 0)).max[2]
  return topOf(1) - topOf(-1) || 0
}

function upperHalf(points: Float32Array): Float32Array {
  const { min, max } = boundsOf(points)
  return points.filter((_, i) => points[i - (i % 3) + 2] >= (min[2] + max[2]) / 2)
}

/** The median depth, front to back, of level slices through the upper half. */
function upperDepth(points: Float32Array): number {
  const upper = upperHalf(points)
  const { min, max } = boundsOf(upper)
  const depths = Array.from({ length: SLICES }, (_, slice) => {
    const sliceOf = (i: number): number => Math.floor(((upper[i - (i % 3) + 2] - min[2]) / (max[2] - min[2])) * SLICES)
    const bounds = boundsOf(upper.filter((_, i) => sliceOf(i) === slice))
    return Math.max(0, bounds.max[1] - bounds.min[1])
  })
  return depths.sort((a, b) => a - b)[SLICES / 2]
}

/** The turn in degrees that lays the garment's widest direction across the body. A round one may face either way. */
function squaringTurns(points: Float32Array): number[] {
  const upper = upperHalf(points)
  const [x, y] = meanOf(upper)
  let [xx, xy, yy] = [0, 0, 0]
  for (let i = 0; i < upper.length; i += 3) {
    xx += (upper[i] - x) ** 2
    xy += (upper[i] - x) * (upper[i + 1] - y)
    yy += (upper[i + 1] - y) ** 2
  }
  if (Math.hypot(xx - yy, 2 * xy) < 0.15 * (xx + yy)) return [0, 90]
  const degrees = -Math.atan2(2 * xy, xx - yy) / 2 / DEGREE
  const square = Math.round(degrees / 90) * 90 + 0
  if (Math.abs(degrees - square) >= 25) return [Math.round(degrees)]
  // A hat or a pair of boots is deeper than it is wide, so the file's own facing is always tried.
  return square === 0 ? [0] : [0, square]
}
