import type { TemplateParams } from '../../../../shared/config/pattern-forms'
import type { Pattern, Vec2 } from '../../../../shared/pattern'
import { SIDES } from '../../../core/geometry/limbs'
import { bezier } from '../curves'
import type { Measures } from '../measure'
import { besideTrunk } from '../placing'
import { middleOf, spread } from '../tape'
import { mirrored, type NamedEdge, Sketch } from './sketch'
import { WAIST_ELASTIC } from './skirt'

type Params = Required<TemplateParams<'trousers'>>

const FACES = ['front', 'back'] as const
type Face = (typeof FACES)[number]

/**
 * How the front and the back are cut. The back takes more of the fork and of the narrowing to the waist, and rises to
 * cover the seat.
 */
const CUT: Record<Face, { fork: number; lean: number; lift: number }> = {
  front: { fork: 0.36, lean: 0.3, lift: -0.005 },
  back: { fork: 0.64, lean: 0.42, lift: 0.025 },
}

export function trousersDefaults({ waistZ, hipZ, ankleZ, size }: Measures): Params {
  const waist_m = waistZ - 0.25 * (waistZ - hipZ)
  return { length: waist_m - ankleZ - 0.03 * size, flare: 0.9, ease: 0.07 * size, waist_m }
}

export function trousers(body: Measures, params: Params): Pattern {
  const sketch = new Sketch()
  const legX = middleOf(body.leg(body.kneeZ))[0] - body.centreX
  const name = (side: string, face: Face): string => `${face}_${side === 'l' ? 'left' : 'right'}`
  for (const face of FACES) {
    const edges = legEdges(body, params, face)
    for (const side of SIDES) {
      const placement = besideTrunk(body, `leg_${side}`, face, [body.ankleZ + 0.05 * body.size, params.waist_m], 0)
      placement.origin[0] += side === 'l' ? legX : -legX
      sketch.add(name(side, face), (side === 'l') === (face === 'front') ? edges : mirrored(edges), placement)
    }
    sketch.sew([name('l', face), 'rise'], [name('r', face), 'rise'])
  }
  // The back's longer fork is eased into the inseam, which shows on shorts.
  for (const side of SIDES)
    for (const edge of ['outseam', 'inseam'])
      sketch.sew([name(side, 'front'), edge], [name(side, 'back'), edge], edge === 'inseam')
  return sketch.pattern
}

/** One leg's front or back: x runs outward from its crease, and y is the height on the body. */
function legEdges(body: Measures, { length, flare, ease, waist_m }: Params, face: Face): NamedEdge[] {
  const { size } = body
  const { fork, lean, lift } = CUT[face]
  const crotchY = body.crotchZ - 0.02 * size
  const waistY = Math.max(waist_m, crotchY + 0.1 * size)
  const hemY = Math.min(waistY - length, crotchY - 0.04 * size)
  const seat = body.torso(body.hipZ)
  const hip = (seat.girth + ease) / 4
  const widest = (lowZ: number, highZ: number): number => Math.max(...spread(lowZ, highZ).map((z) => body.leg(z).girth))
  const forks = Math.max(widest(body.kneeZ, crotchY) + ease - 2 * hip, 0.55 * (seat.max[1] - seat.min[1]))
  const centre = -(hip - forks / 2) / 2
  const kneeY = Math.max(body.kneeZ, (hemY + crotchY) / 2)
  const knee = (widest(Math.max(hemY, body.ankleZ + 0.1 * size), kneeY + 0.06 * size) + ease) / 4
  const hem = Math.max(knee * flare, (body.leg(Math.max(hemY, body.ankleZ + 0.05 * size)).girth + ease) / 4)
  const waist = (body.torso(waistY).girth + 0.02 * size) / 4
  const forkTip: Vec2 = [centre - forks * fork, crotchY]
  const outerHip: Vec2 = [centre + hip - 0.1 * (hip - waist), Math.min(body.hipZ, (crotchY + waistY) / 2)]
  const waistCentre: Vec2 = [centre + lean * (hip - waist), waistY + lift * size]
  const waistSide: Vec2 = [waistCentre[0] + waist, waistY + 0.005 * size]
  const thighY = (kneeY + crotchY) / 2
  const outseam: Vec2[] = [
    [hem, hemY],
    ...bezier([knee, kneeY], [(knee + outerHip[0]) / 2 + 0.01, thighY], [outerHip[0], crotchY], outerHip),
    ...bezier(outerHip, [outerHip[0], 0.65 * outerHip[1] + 0.35 * waistY], waistSide).slice(1),
  ]
  return [
    { name: 'hem', points: [[-hem, hemY], outseam[0]] },
    { name: 'outseam', points: outseam },
    { name: 'waist', points: [waistSide, waistCentre], elastic: WAIST_ELASTIC, holdZ: waistY },
    { name: 'rise', points: bezier(waistCentre, [centre, crotchY + 0.05 * size], [centre, crotchY], forkTip) },
    {
      name: 'inseam',
      points: [...bezier(forkTip, [(forkTip[0] - 2 * knee) / 3, thighY], [-knee, kneeY]), [-hem, hemY]],
    },
  ]
}
