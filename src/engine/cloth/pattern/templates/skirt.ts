import type { TemplateParams } from '../../../../shared/config/pattern-forms'
import type { Vec3 } from '../../../../shared/model'
import type { Edge, Pattern, Vec2 } from '../../../../shared/pattern'
import { traced } from '../curves'
import type { Measures } from '../measure'
import { CLEARANCE, facing, moved } from '../placing'
import { middleOf, spread } from '../tape'
import { type NamedEdge, Sketch } from './sketch'

/** The gores, in order round the body from the centre front towards its left. */
export const GORES = ['front_left', 'back_left', 'back_right', 'front_right']
export const WAIST_ELASTIC = 0.92

interface SkirtShape {
  waistZ: number
  waistGirth: number
  length: number
  flare: number
  ease: number
}

export function skirtDefaults(body: Measures): Required<TemplateParams<'skirt'>> {
  return { length: body.waistZ - body.kneeZ, flare: 1.6, ease: 0.06 * body.size, waist_m: body.waistZ }
}

/** Four gores on an elastic waist. */
export function skirt(body: Measures, { waist_m, ...shape }: Required<TemplateParams<'skirt'>>): Pattern {
  const sketch = new Sketch()
  const waistGirth = body.torso(waist_m).girth + 0.03 * body.size
  addGores(sketch, body, { ...shape, waistZ: waist_m, waistGirth }, { elastic: WAIST_ELASTIC, holdZ: waist_m })
  return sketch.pattern
}

/** Adds `skirt_<gore>` for each gore, sewn into a ring, with its top edge named `waist`. */
export function addGores(sketch: Sketch, body: Measures, shape: SkirtShape, waist: Omit<Edge, 'points'>): void {
  const girths = girthsDown(body, shape)
  const edges = goreEdges(girths, shape.length, waist)
  const hips = body.torsoBetween(body.crotchZ, shape.waistZ)
  const reach = (hips.max[0] - hips.min[0]) / 2 + CLEARANCE
  const tilt = Math.asin(Math.min(0.8, Math.max(0, girths(1) / (2 * Math.PI) - reach) / shape.length))
  GORES.forEach((gore, turn) => {
    const angle = ((turn + 0.5) * Math.PI) / 2
    const outward: Vec3 = [Math.sin(angle), -Math.cos(angle), 0]
    const origin = moved([body.centreX, middleOf(hips)[1], shape.waistZ], outward, reach)
    sketch.add(
      `skirt_${gore}`,
      edges,
      facing('hips', outward, origin, moved([0, 0, Math.cos(tilt)], outward, -Math.sin(tilt))),
    )
  })
  GORES.forEach((gore, turn) => {
    sketch.sew([`skirt_${gore}`, 'right'], [`skirt_${GORES[(turn + 1) % GORES.length]}`, 'left'])
  })
}

/** The skirt's girth at a share of its length: the tightest line from waist to hem that clears the body. */
function girthsDown(
  body: Measures,
  { waistZ, waistGirth, length, flare, ease }: SkirtShape,
): (share: number) => number {
  const hem = (body.torso(body.hipZ).girth + ease) * flare
  const needs = spread(0, 1, 16).map((share): Vec2 => {
    const room = body.torso(Math.max(waistZ - share * length, body.kneeZ)).girth + ease * Math.min(1, share * 5)
    return [share, share === 0 ? waistGirth : Math.max(room, share === 1 ? hem : 0)]
  })
  return (share) =>
    Math.max(
      ...needs.flatMap(([from, low]) =>
        needs
          .filter(([to]) => from <= share && share <= to && from < to)
          .map(([to, high]) => low + ((high - low) * (share - from)) / (to - from)),
      ),
    )
}

/** A gore lies on rings round the tip of the skirt's cone, so that its hem hangs level. */
function goreEdges(girths: (share: number) => number, length: number, waist: Omit<Edge, 'points'>): NamedEdge[] {
  const widening = Math.max(girths(1) - girths(0), 0.05)
  const waistRadius = (girths(0) * length) / widening
  const at = (down: number, across: number): Vec2 => {
    const radius = waistRadius + down * length
    const angle = (across * girths(down)) / (2 * GORES.length) / radius
    return [radius * Math.sin(angle), waistRadius - radius * Math.cos(angle)]
  }
  return [
    { name: 'hem', points: traced((share) => at(1, 2 * share - 1)) },
    { name: 'right', points: traced((share) => at(1 - share, 1)) },
    { name: 'waist', points: traced((share) => at(0, 1 - 2 * share)), ...waist },
    { name: 'left', points: traced((share) => at(share, -1)) },
  ]
}
