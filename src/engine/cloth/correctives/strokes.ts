/** The strokes that a touch-up tries on the cloth round a spot of poke. */
import { vec3 } from 'gl-matrix'
import type { Vec3 } from '../../../shared/model'
import { pointAt } from '../../core/geometry/mesh'
import { distanceBetween } from '../../core/geometry/topology'
import type { Random } from '../../core/random'
import type { WornCloth } from '../contact/worn-cloth'
import type { ControlPoints } from './control-points'
import type { Spot } from './poke-constraints'

/** This many strokes are tried at a time. */
export const TRIALS = 6
/** Spots within this many metres of each other at rest are brushed together. */
const TOGETHER = 0.09
/** A brush's weight spreads from each point to its neighbours by this factor, and ends below `least`. */
const BRUSH = { narrow: 0.35, wide: 0.7, least: 0.1 }
/** The least and the most metres that a stroke moves the cloth by. */
const STROKE = { least: 0.003, most: 0.024 }
/** What the boldest strokes add to the brush's spread, and to a stroke's size as a share of it. */
const BOLD = { spread: 0.18, size: 1.5 }

/** The spots round the largest patch of poke. */
export function worstSpots(spots: Spot[], { mesh }: WornCloth): Spot[] {
  const byVertex = new Map<number, number>()
  for (const { vertex, area } of spots) byVertex.set(vertex, (byVertex.get(vertex) ?? 0) + area)
  const [middle] = [...byVertex].reduce((a, b) => (b[1] > a[1] ? b : a))
  return spots.filter(({ vertex }) => distanceBetween(mesh.positions, vertex, middle) < TOGETHER)
}

/**
 * Gives `TRIALS` strokes as offsets of the control points. They inflate the cloth, pull it over the skin that shows,
 * take back `offsets`, which the shapes give it now, or slide it. `boldness` is from 0 to 1.
 */
export function strokesFor(
  spots: Spot[],
  offsets: Float32Array,
  cloth: WornCloth,
  points: ControlPoints,
  random: Random,
  boldness: number,
): Float32Array[] {
  const over: Vec3 = [0, 0, 0]
  for (const { way, area } of spots) vec3.scaleAndAdd(over, over, way, area)
  vec3.normalize(over, over)
  const slide = [0, 1, 2].map(() => random.between(-1, 1)) as Vec3
  vec3.normalize(slide, slide)
  const outward = (point: number): Vec3 => pointAt(cloth.outward, points.vertices[point])
  const ways: ((point: number) => Vec3)[] = [
    outward,
    () => over,
    (point) => pointAt(offsets, point).map((offset) => -offset / STROKE.most) as Vec3,
    () => slide,
    () => vec3.negate([0, 0, 0], slide) as Vec3,
    (point) => vec3.add([0, 0, 0], outward(point), over) as Vec3,
  ]
  return ways.map((way) => {
    const brush = brushOver(spots, points, random.between(BRUSH.narrow, BRUSH.wide) + BOLD.spread * boldness)
    const size = STROKE.least * (STROKE.most / STROKE.least) ** random.next() * (1 + BOLD.size * boldness)
    const stroke = new Float32Array(offsets.length)
    for (const [point, weight] of brush) stroke.set(vec3.scale([0, 0, 0], way(point), size * weight), point * 3)
    return stroke
  })
}

function brushOver(spots: Spot[], { shares, links, isLocked }: ControlPoints, spread: number): Map<number, number> {
  const brush = new Map<number, number>()
  for (const { vertex } of spots) {
    const own = shares.columns.subarray(shares.starts[vertex], shares.starts[vertex + 1])
    const nearest = own.find((point) => !isLocked[point])
    if (nearest !== undefined) brush.set(nearest, 1)
  }
  for (const [point, weight] of brush) {
    if (weight * spread < BRUSH.least) continue
    for (const other of links.columns.subarray(links.starts[point], links.starts[point + 1]))
      if (!brush.has(other) && !isLocked[other]) brush.set(other, weight * spread * Math.sqrt(weight))
  }
  return brush
}
