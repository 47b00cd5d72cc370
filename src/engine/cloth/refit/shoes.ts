/** Stands each of a pair of shoes or boots on its own foot, at that foot's size. */
import type { Body, Mesh, Vec3 } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { gather } from '../../core/geometry/cloth'
import { SIDES } from '../../core/geometry/limbs'
import { listPieces } from '../../core/geometry/list-pieces'
import { boundsOf, pointAt } from '../../core/geometry/mesh'
import { type Alignment, alignPositions } from '../prepare/align'
import { EASE, type Extremity, letOut, skinBelow, type Wishes } from './extremity'
import type { Skeleton } from './figure'
import { scatter } from './outer-points'
import { meanOf } from './trial'

const POINTS = 1500
/**
 * Each shoe has over `LEAST_SHARE` of the cloth's area, in pieces whose middles are off centre by over `ASIDE` of the
 * pair's width.
 */
const LEAST_SHARE = 0.4
const ASIDE = 0.1
/** A sole is at least this many times as long as it is wide, and points within this many degrees of straight ahead. */
const SLENDER = 1.6
const SPLAY_DEGREES = 45
/**
 * The sole is the cloth within this share of the shoe's length from its bottom. The collar is the cloth equally near
 * its top.
 */
const BAND = 0.2
/** A shoe is this much longer and wider than its foot, and is made at most this much wider than its own shape. */
const ROOM = { length: 1.16, width: 1.15 }
const MOST_WIDENING = 1.4
/** Of the spare length, this share goes behind the heel. */
const HEEL_SHARE = 0.3
/**
 * A shoe counts as a boot from this many times the ankle's height. The top of a lower shoe is its tongue, which does
 * not go round the leg.
 */
const SHAFT = 1.8

/** A shoe or a foot, turned so that its toe points along -y. */
interface Last {
  degrees: number
  /** The middle of the sole's back edge, and the sole's size. */
  heel: Vec3
  length: number
  width: number
}

/**
 * Places a pair of shoes on the feet. Returns undefined unless the cloth, once aligned by `upright`, is two long shapes
 * side by side, each with a sole, a toe and a heel.
 */
export function placeShoes(
  source: Mesh,
  figure: Skeleton & { body: Body },
  upright: Alignment,
  { size = 1, lift_mm = 0 }: Wishes,
): Extremity | undefined {
  const cloth = { positions: alignPositions(source.positions, upright), indices: source.indices }
  const shoes = halvesOf(cloth).map((mesh) => ({ mesh, last: lastOf(scatter(mesh, POINTS).points) }))
  if (shoes.length === 0 || !shoes.every(({ mesh, last }) => isShoe(mesh, last))) return undefined
  const isTurned = Math.cos((shoes[0].last.degrees * Math.PI) / 180) < 0
  const placed = cloth.positions.slice()
  let scale = 1
  for (const [at, { mesh, last }] of (isTurned ? shoes.toReversed() : shoes).entries()) {
    const { foot, thigh } = figure.sides[SIDES[at]]
    const skin = skinBelow(figure.body, foot)
    if (skin.length === 0) return undefined
    const own = lastOf(skin)
    scale = (own.length * ROOM.length * size) / last.length
    const wide = Math.min(MOST_WIDENING * scale, Math.max(scale, (own.width * ROOM.width * size) / last.width))
    const behind = (last.length * scale - own.length) * HEEL_SHARE
    const shift = [0, behind, lift_mm / 1000 - 2 * EASE]
    const scales = [wide, scale, Math.sqrt(wide * scale)]
    const fitted = turned(cloth.positions, last.degrees).map(
      (value, i) => (value - last.heel[i % 3]) * scales[i % 3] + own.heel[i % 3] + shift[i % 3],
    )
    const worn = { positions: turned(fitted, -own.degrees), indices: mesh.indices }
    leanShaft(worn, figure.pivots[foot], skinBelow(figure.body, thigh))
    for (const vertex of mesh.indices) placed.set(pointAt(worn.positions, vertex), vertex * 3)
  }
  const facing = { ...upright, scale_z: scale, rotate_z_deg: (upright.rotate_z_deg + (isTurned ? 180 : 0)) % 360 }
  const [from, to] = [alignPositions(source.positions, facing), placed].map(meanOf)
  const alignment = { ...facing, offset: to.map((value, i) => value - from[i]) as Vec3 }
  return {
    kind: 'a pair of shoes',
    alignment,
    placed: letOut({ positions: placed, indices: source.indices }, figure.body, figure.size),
  }
}

/**
 * Splits the cloth into its pieces on the +x side and the rest. The list is empty unless the two have about the same
 * area.
 */
function halvesOf(cloth: Mesh): Mesh[] {
  const { min, max } = boundsOf(cloth.positions)
  const pieces = listPieces(cloth).map((piece) => {
    const bounds = boundsOf(gather(cloth.positions, 3, piece.vertices))
    return { ...piece, aside: (bounds.min[0] + bounds.max[0] - min[0] - max[0]) / 2 / (max[0] - min[0]) }
  })
  const areaOf = (some: typeof pieces): number => some.reduce((sum, { area }) => sum + area, 0)
  const isWhole = (side: number): boolean =>
    areaOf(pieces.filter(({ aside }) => aside * side > ASIDE)) > LEAST_SHARE * areaOf(pieces)
  if (!isWhole(1) || !isWhole(-1)) return []
  return [true, false].map((isLeft) => {
    const faces = pieces.flatMap(({ aside, faces }) => (aside > 0 === isLeft ? faces : []))
    return { positions: cloth.positions, indices: gather(cloth.indices, 3, faces) }
  })
}

const turned = (points: Float32Array, degrees: number): Float32Array =>
  alignPositions(points, { scale_z: 1, up: 'y', rotate_z_deg: degrees, offset: [0, 0, 0] })

const between = (points: Float32Array, low: number, high: number): Float32Array =>
  points.filter((_, i) => points[i - (i % 3) + 2] >= low && points[i - (i % 3) + 2] <= high)

/** Measures a shoe or a foot. The toe is taken to be the end of the sole that is farther from the collar. */
function lastOf(points: Float32Array): Last {
  const { min, max } = boundsOf(points)
  const band = BAND * Math.max(max[0] - min[0], max[1] - min[1])
  const [sole, collar] = [between(points, min[2], min[2] + band), between(points, max[2] - band, max[2])]
  const lastAt = (degrees: number): Last => {
    const { min: low, max: high } = boundsOf(turned(sole, degrees))
    return {
      degrees,
      heel: [(low[0] + high[0]) / 2, high[1], min[2]],
      length: high[1] - low[1],
      width: high[0] - low[0],
    }
  }
  // The sole's principal axis runs from heel to toe.
  const [x, y] = meanOf(sole)
  let [spread, lean] = [0, 0]
  for (let i = 0; i < sole.length; i += 3) {
    spread += (sole[i + 1] - y) ** 2 - (sole[i] - x) ** 2
    lean += 2 * (sole[i] - x) * (sole[i + 1] - y)
  }
  const last = lastAt((Math.atan2(lean, spread) * 90) / Math.PI)
  const isBackward = meanOf(turned(collar, last.degrees))[1] < last.heel[1] - last.length / 2
  return isBackward ? lastAt(last.degrees + 180) : last
}

function isShoe({ positions, indices }: Mesh, { degrees, heel: [x, y, z], length, width }: Last): boolean {
  const splay = Math.abs(Math.cos((degrees * Math.PI) / 180))
  if (length < SLENDER * width || splay < Math.cos((SPLAY_DEGREES * Math.PI) / 180)) return false
  const shoe = new Bvh({ positions: turned(positions, degrees), indices })
  const ways: Vec3[] = [
    [0, 0, -1],
    [0, 1, 0],
    [0, -1, 0],
  ]
  return ways.every((way) => shoe.blocks(x, y - length / 3, z + BAND * length, ...way, length))
}

/** Shears what is above the ankle, in place, so that the collar goes round the leg. */
function leanShaft(boot: Mesh, ankle: Vec3, leg: Float32Array): void {
  const { points } = scatter(boot, POINTS)
  const top = boundsOf(points).max[2]
  const [collar, calf] = [points, leg].map((all) => between(all, top - BAND * top, top))
  if (top < SHAFT * ankle[2] || calf.length === 0) return
  const [from, to] = [collar, calf].map(boundsOf).map(({ min, max }) => min.map((low, i) => (low + max[i]) / 2))
  const { positions } = boot
  for (let at = 0; at < positions.length; at += 3) {
    const share = Math.max(0, (positions[at + 2] - ankle[2] / 2) / (from[2] - ankle[2] / 2))
    for (const axis of [0, 1]) positions[at + axis] += (to[axis] - from[axis]) * share
  }
}
