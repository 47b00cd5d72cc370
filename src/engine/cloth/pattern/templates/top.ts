/** The front, back and sleeves that the T-shirt and the dress share. */
import { vec3 } from 'gl-matrix'
import type { Vec3 } from '../../../../shared/model'
import { edgeLength, type Vec2 } from '../../../../shared/pattern'
import { SIDES, type Side } from '../../../core/geometry/limbs'
import { besideChord, bezier } from '../curves'
import type { Measures } from '../measure'
import { besideTrunk, CLEARANCE, facing, moved, OUTWARD } from '../placing'
import { middleOf, spread } from '../tape'
import { mirrored, type NamedEdge, Sketch, symmetric } from './sketch'

interface TopShape {
  hemZ: number
  hemGirth: number
  /** The girth that the side seam is drawn towards on its way down. */
  waistGirth: number
  ease: number
  sleeve: number
  neckDepth: number
}

const FACES = ['front', 'back'] as const

/** The chest takes up length and the small of the back does not, so a hem that is to hang level is not cut level. */
const HEM_LIFT = { front: -0.012, back: 0.022 }

export function chestGirth(body: Measures): number {
  return Math.max(...spread(body.waistZ, body.armpitZ).map((z) => body.torso(z).girth))
}

/** Panels `front` and `back`, whose hems are `hem+` and `hem-`, and two panels for each sleeve. */
export function sketchTop(body: Measures, shape: TopShape): Sketch {
  const sketch = new Sketch()
  const { size, armpitZ } = body
  // The underarm is at y = 0.
  const neck: Vec2 = [body.neck[0], body.overShoulder(body.neck[0] + 0.02 * size, armpitZ) / 2 + 0.01 * size]
  const shoulder: Vec2 = [body.shoulder[0], neck[1] - (body.neck[1] - body.shoulder[1]) - 0.015 * size]
  const underarm: Vec2 = [Math.max((chestGirth(body) + shape.ease) / 4, shoulder[0] + 0.02 * size), 0]
  const hem: Vec2 = [shape.hemGirth / 4, Math.min(shape.hemZ - armpitZ, -0.04 * size)]
  const armhole = bezier(
    underarm,
    [shoulder[0], 0.01 * size],
    [shoulder[0] - 0.015 * size, shoulder[1] * 0.4],
    shoulder,
  )
  const waistY = Math.max(body.waistZ - armpitZ, hem[1] * 0.6)
  for (const face of FACES) {
    const centre: Vec2 = [
      0,
      neck[1] - (face === 'front' ? Math.min(shape.neckDepth, neck[1] - hem[1] - 0.03) : 0.03 * size),
    ]
    const middleY = hem[1] + HEM_LIFT[face] * size
    const half: NamedEdge[] = [
      { name: 'hem', points: bezier([0, middleY], [hem[0] / 2, middleY], hem) },
      { name: 'side', points: bezier(hem, [shape.waistGirth / 4, waistY], underarm) },
      { name: 'armhole', points: armhole },
      { name: 'shoulder', points: [shoulder, neck] },
      { name: 'neck', points: bezier(neck, [neck[0] * 0.95, centre[1]], centre), elastic: 0.95 },
    ]
    sketch.add(
      face,
      symmetric(half),
      besideTrunk(body, 'torso', face, [shape.hemZ, body.neck[1]], armpitZ - 0.02 * size),
    )
  }
  sketch.sewFrontToBack('front', 'back', 'side', 'shoulder')
  if (shape.sleeve > 0) {
    const edges = sleeveEdges(body, shape, edgeLength({ points: armhole }))
    for (const side of SIDES) addSleeve(sketch, body, side, edges)
  }
  return sketch
}

/** Half a sleeve, with the top of the arm at x = 0 and the shoulder at y = 0. */
function sleeveEdges(body: Measures, { sleeve, ease }: TopShape, armholeLength: number): NamedEdge[] {
  const { direction, length: armLength } = body.arms.l
  // A sleeve is cut for the angle at which the arm rests: the lower the arm, the higher the cap.
  const slope = 0.3 - 0.35 * Math.min(0, direction[2])
  const capTo = (end: Vec2): Vec2[] =>
    bezier(end, besideChord(end, [0, 0], [0.35, 0.08]), besideChord(end, [0, 0], [0.65, -0.1]), [0, 0])
  const width = armholeLength / edgeLength({ points: capTo([1, -slope]) })
  const underarm: Vec2 = [width, -width * slope]
  const length = Math.max(sleeve, width * slope + 0.03 * body.size)
  const girthAt = (distance: number): number =>
    (body.arm(Math.min(distance, armLength)).girth + 0.05 * body.size + 0.25 * ease) / 2
  const cuff: Vec2 = [Math.max(girthAt(length), 0.12 * body.size), -length]
  const between = spread(0.3, 0.7, 4).map((share) => girthAt(width * slope + share * (length - width * slope)))
  const control: Vec2 = [Math.max((width + cuff[0]) / 2 - 0.01, ...between), (underarm[1] - length) / 2]
  return [
    { name: 'cuff', points: [[0, -length], cuff] },
    { name: 'under', points: bezier(cuff, control, underarm) },
    { name: 'cap', points: capTo(underarm) },
    {
      name: 'top',
      points: [
        [0, 0],
        [0, -length],
      ],
    },
  ]
}

function addSleeve(sketch: Sketch, body: Measures, side: Side, edges: NamedEdge[]): void {
  const { joint, direction, length } = body.arms[side]
  const ring = body.arm(0.25 * length)
  const name = (face: string): string => `sleeve_${side === 'l' ? 'left' : 'right'}_${face}`
  const halfWidth = edges[2].points[0][0] / 2
  for (const face of FACES) {
    const centre = moved(joint, OUTWARD.back, middleOf(ring)[0])
    const beside = moved(centre, OUTWARD[face], (ring.max[0] - ring.min[0]) / 2 + 1.5 * CLEARANCE)
    const placement = facing(`arm_${side}`, OUTWARD[face], beside, vec3.negate([0, 0, 0], direction) as Vec3)
    const runsUnder = (side === 'l') === (face === 'front') ? -1 : 1
    placement.origin = moved(beside, placement.across, -runsUnder * halfWidth)
    sketch.add(name(face), runsUnder > 0 ? edges : mirrored(edges), placement)
    sketch.sew([name(face), 'cap'], [face, runsUnder < 0 ? 'armhole+' : 'armhole-'])
  }
  for (const edge of ['under', 'top']) sketch.sew([name('front'), edge], [name('back'), edge])
}
