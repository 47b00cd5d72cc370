/** Puts a hat, cap, helmet or hood on the head whole: as small as will go round it, with its front edge at the brow. */
import { vec3 } from 'gl-matrix'
import type { Body, Mesh, Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { findLimbs } from '../../core/geometry/limbs'
import { boundsOf, pointAt } from '../../core/geometry/mesh'
import { type Alignment, alignPositions } from '../prepare/align'
import { EASE, type Extremity, skeletonAlignment, skinBelow, type Wishes } from './extremity'
import { skeletonOf } from './figure'
import { middleOf } from './limb-axes'
import { scatter } from './outer-points'
import { meanOf } from './trial'

const SECTORS = 12
/** The crown is looked for at these shares of the height of the hollow. */
const LEVELS = [0.1, 0.25, 0.4, 0.55, 0.7, 0.85]
/** A hat is hollow at this share of its height. */
const MIDDLE = 0.4
/**
 * A hat is at most `TALLEST` times as tall as its crown is wide, and its crown is at least `LEAST_DEPTH` times as deep
 * as it is wide. These limits are meant to rule out a hooded coat.
 */
const TALLEST = 3.1
const LEAST_DEPTH = 0.75
/** The eyes are this share of the crown's width to each side, and the brow this share of the head below its top. */
const EYES = 0.2
const BROW = 0.4
/** A hat is turned round if its back stands out, or opens, by this share of the crown's width more than its front. */
const BACK_TO_FRONT = 0.2
/** The search moves a hat by this many metres at a time, and grows it by this factor, at most this many times. */
const STEP = 0.005
const GROWTH = 1.02
const MOST_STEPS = 30
const SKIN_POINTS = 300
/** The share of the head's points that may touch the hat, such as the tip of an ear. */
const TOUCHING = 0.01

/** The widest closed ring inside a hat. */
interface Crown {
  centre: Vec3
  width: number
  depth: number
  /** The height of the hollow's top, or of this ring in a hat that is open above. */
  top: number
}

/**
 * Places a hat on the head. Returns undefined unless the cloth, once aligned by `upright`, is closed above and hollow
 * below. Cloth that is open above or all the way up its front may be a belt or a cape, so it counts as a crown or a
 * hood only if `wishes.align` puts it above the chin.
 */
export function placeHat(source: Mesh, body: Body, upright: Alignment, wishes: Wishes): Extremity | undefined {
  const { head } = findLimbs(body.rig)
  const stood = (alignment: Alignment): Bvh =>
    new Bvh({ positions: alignPositions(source.positions, alignment), indices: source.indices })
  const skin = head === undefined ? new Float32Array() : skinBelow(body, head)
  if (skin.length === 0) return undefined
  const given = wishes.align && boundsOf(alignPositions(source.positions, wishes.align))
  const mayBeOpen = given !== undefined && (given.min[2] + given.max[2]) / 2 > boundsOf(skin).min[2]
  let hat = stood(upright)
  let crown = crownOf(hat, mayBeOpen)
  // Seen with the wrong axis up, a hood lies on its face a body's height away from the origin.
  if (!crown || (upright.up === 'z' && !given && Math.abs(crown.centre[1]) > TALLEST * crown.width)) return undefined
  let facing = upright
  if (!wishes.align && frontness(hat, crown, 1) - frontness(hat, crown, -1) > BACK_TO_FRONT * crown.width) {
    facing = { ...upright, rotate_z_deg: upright.rotate_z_deg + 180 }
    hat = stood(facing)
    crown = crownOf(hat, mayBeOpen) ?? crown
  }
  const seat = seatOn(skin, hat, crown)
  if (!seat) return undefined
  const { size = 1, lift_mm = 0 } = wishes
  const scale = seat.scale * size
  const offset = vec3.scaleAndAdd([0, 0, 0], seat.onHead, seat.inHat, -scale) as Vec3
  offset[2] += lift_mm / 1000
  const alignment = { ...facing, scale_z: scale, offset }
  return { kind: 'a hat', alignment, placed: alignPositions(source.positions, alignment) }
}

/** For a skinned mesh that follows the head and ends above the waist: its placement on `body`, facing as its own skeleton does. */
export function placeHeadwear(source: Mesh, skinned: Body, body: Body): Extremity | undefined {
  const { head } = findLimbs(skinned.rig)
  const { min } = boundsOf(skinned.mesh.positions)
  const [hips, shoulders] = (['thigh', 'upperArm'] as const).map((bone) => middleOf(skeletonOf(skinned), bone)[2])
  if (head === undefined || skinBelow(skinned, head).length === 0 || min[2] < (hips + shoulders) / 2) return undefined
  const upright = skeletonAlignment(skinned)
  const lift = boundsOf(body.mesh.positions).max[2] - min[2]
  return placeHat(source, body, { ...upright, scale_z: 1 }, { align: { ...upright, offset: [0, 0, lift] } })
}

function crownOf(hat: Bvh, mayBeOpen: boolean): Crown | undefined {
  const { min, max } = boundsOf(hat.mesh.positions)
  const height = max[2] - min[2]
  const { points } = scatter(hat.mesh, SKIN_POINTS)
  const [x, y] = meanOf(points.filter((_, i) => points[i - (i % 3) + 2] > min[2] + height / 2))
  const middle = min[2] + height * MIDDLE
  const roof = middle + hat.raycast(x, y, middle, 0, 0, 1, Infinity)
  if (roof === Infinity && !mayBeOpen) return undefined
  const reachesAt = (z: number): number[] =>
    Array.from({ length: SECTORS }, (_, sector) => {
      const turn = (2 * Math.PI * sector) / SECTORS
      return hat.raycast(x, y, z, Math.cos(turn), Math.sin(turn), 0, Infinity)
    })
  // A hood may have a floor, and is then open at the face.
  if (hat.blocks(x, y, middle, 0, 0, -1, Infinity) && !reachesAt(min[2] + height / 2).includes(Infinity))
    return undefined
  const ringsOf = (isClosed: (reaches: number[], sides: number[]) => boolean): Crown[] =>
    LEVELS.flatMap((level): Crown[] => {
      const z = min[2] + (Math.min(roof, max[2]) - min[2]) * level
      const reaches = reachesAt(z)
      const sides = [0, 1, 2, 3].map((quarter) => reaches[(quarter * SECTORS) / 4])
      if (!isClosed(reaches, sides)) return []
      const [left, back, right, front] = sides.map((reach, at) => (reach < Infinity ? reach : sides[(at + 2) % 4]))
      const centre: Vec3 = [x + (left - right) / 2, y + (back - front) / 2, z]
      return [{ centre, width: left + right, depth: back + front, top: roof < Infinity ? roof : z }]
    }).sort((a, b) => b.width - a.width)
  const gaps = (reaches: number[]): number => reaches.filter((reach) => reach === Infinity).length
  const [crown] = [
    ...ringsOf((reaches) => gaps(reaches) === 0),
    ...(mayBeOpen ? ringsOf((_, sides) => gaps(sides) === 0 || (gaps(sides) === 1 && roof < Infinity)) : []),
  ]
  return crown && height < TALLEST * crown.width && crown.depth > LEAST_DEPTH * crown.width ? crown : undefined
}

/** The lowest height at which the hat hides either eye of a head that looks along `way` in y. */
function edgeAboveEyes(hat: Bvh, { centre: [x, y], top, width }: Crown, way: number): number {
  const hides = (z: number): boolean =>
    [-EYES, EYES].some((aside) => hat.blocks(x + aside * width, y, z, 0, way, 0, Infinity))
  let z = top
  while (!hides(z) && z > top - width / 2) z -= width / 100
  while (hides(z)) z -= width / 100
  return z
}

/** Scores the side along `way` in y as the hat's front, where a peak stands out and a helmet opens. */
function frontness(hat: Bvh, crown: Crown, way: number): number {
  const { min, max } = boundsOf(hat.mesh.positions)
  return (way > 0 ? max[1] - crown.centre[1] : crown.centre[1] - min[1]) + edgeAboveEyes(hat, crown, way)
}

/**
 * Finds the hat's scale, a point in the hat, and where that point goes on the head. The head's girth sets the scale,
 * and its top sets the height.
 */
function seatOn(skin: Float32Array, hat: Bvh, crown: Crown): { scale: number; inHat: Vec3; onHead: Vec3 } | undefined {
  const { min, max } = boundsOf(skin)
  const brow = max[2] - BROW * (max[2] - min[2])
  const skull = boundsOf(skin.filter((_, i) => skin[i - (i % 3) + 2] > brow))
  const middle: Vec3 = [(skull.min[0] + skull.max[0]) / 2, (skull.min[1] + skull.max[1]) / 2, brow]
  const inHat: Vec3 = [crown.centre[0], crown.centre[1], edgeAboveEyes(hat, crown, -1)]
  const stride = Math.ceil(skin.length / 3 / SKIN_POINTS)
  const points = Array.from({ length: Math.floor(skin.length / 3 / stride) }, (_, at) => pointAt(skin, at * stride))
  const touches = (some: Vec3[], scale: number, onHead: Vec3): number => {
    const [x, y, z] = inHat.map((value, i) => value + (middle[i] - onHead[i]) / scale)
    return some.filter((point) => {
      const way = vec3.subtract([0, 0, 0], point, middle)
      const reach = (vec3.length(way) + EASE) / scale
      return hat.blocks(x, y, z, ...(vec3.normalize(way, way) as Vec3), reach)
    }).length
  }
  const band = points.filter(([, , z]) => z < (brow + max[2]) / 2)
  const isHood = inHat[2] - boundsOf(hat.mesh.positions).min[2] > crown.width
  for (let grown = 0; grown < MOST_STEPS; grown++) {
    const scale = (GROWTH ** grown * (skull.max[0] - skull.min[0])) / crown.width
    // A hood's edge may be far above the brow, so its top rests on the head.
    const edge = isHood ? Math.max(brow, max[2] + 2 * EASE - (crown.top - inHat[2]) * scale) : brow
    const shifts = [0, -1, 1, -2, 2, -3, 3, -4, 4].map((steps): Vec3 => [middle[0], middle[1] + steps * STEP, edge])
    const onHead = shifts.find((shift) => touches(band, scale, shift) <= TOUCHING * points.length)
    if (!onHead) continue
    for (let lifted = 0; lifted < MOST_STEPS && touches(points, scale, onHead) > TOUCHING * points.length; lifted++)
      onHead[2] += STEP / 2
    return { scale, inHat, onHead }
  }
  return undefined
}
