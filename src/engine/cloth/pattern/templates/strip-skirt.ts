import type { TemplateParams } from '../../../../shared/config/pattern-forms'
import { type Edge, type PanelPlacement, type Pattern, placePoint, type Vec2 } from '../../../../shared/pattern'
import type { Measures } from '../measure'
import { CLEARANCE, facing, moved, OUTWARD } from '../placing'
import { middleOf } from '../tape'
import { type NamedEdge, Sketch } from './sketch'
import { WAIST_ELASTIC } from './skirt'

type Params = Required<TemplateParams<'strip_skirt'>>

/** A strand is a rolled flax leaf: this share of its place round the hips, and no wider than this many metres. */
const STRAND_FILL = 0.95
const WIDEST_STRAND = 0.015
/** Where the flax is scraped and takes the dye, in shares of a strand's length. */
const STRIPES = [
  [0.14, 0.2],
  [0.32, 0.44],
  [0.54, 0.6],
  [0.7, 0.82],
  [0.95, 1.01],
]

export function stripSkirtDefaults(body: Measures): Params {
  // Lower down, the band would lie on flesh that the thighs move, and stretch with it.
  const waist_m = body.waistZ - 0.1 * (body.waistZ - body.hipZ)
  return { length: waist_m - body.kneeZ, strands: 60, band: 0.05 * body.size, waist_m }
}

/** A piupiu: thin, striped strands that hang loose from a waistband. */
export function stripSkirt(body: Measures, { length, strands, band, waist_m }: Params): Pattern {
  const sketch = new Sketch()
  const [top, bottom] = [waist_m, waist_m - band].map((z) => body.torso(z).girth + 0.01 * body.size)
  const pitch = bottom / strands
  const hips = body.torsoBetween(body.kneeZ, waist_m)
  const wrapRadius = Math.max(hips.max[0] - hips.min[0], hips.max[1] - hips.min[1]) / 2 + CLEARANCE
  const halves = { front: Math.ceil(strands / 2), back: Math.floor(strands / 2) }
  const drop = Math.max(length - band, band)
  const width = Math.min((body.torso(body.hipZ).girth / strands) * STRAND_FILL, WIDEST_STRAND * body.size)
  // A strand widens down to the hips, as the body does. One that is narrower than its place narrows at once.
  const neck = width > pitch ? Math.min(0.5, Math.max(0.04, (waist_m - band - body.hipZ) / drop)) : 0.04
  const strand = strandEdges(pitch / 2, width / 2, neck * drop, drop)
  const waist = { elastic: WAIST_ELASTIC * Math.min(1, top / bottom), holdZ: waist_m }
  let number = 0
  for (const side of ['front', 'back'] as const) {
    const origin = moved([body.centreX, middleOf(hips)[1], waist_m - band], OUTWARD[side], wrapRadius)
    const placement: PanelPlacement = { ...facing('hips', OUTWARD[side], origin), wrapRadius }
    const count = halves[side]
    sketch.add(`band_${side}`, bandEdges(count, pitch, band, waist), placement, [[0.25 * band, 0.75 * band]])
    for (let slot = 0; slot < count; slot++) {
      const name = `strand_${++number}`
      const x = (slot + 0.5 - count / 2) * pitch
      const outward = moved([0, 0, 0], OUTWARD[side], Math.cos(x / wrapRadius))
      const turned = moved(outward, placement.across, Math.sin(x / wrapRadius))
      // Every other group of three is dyed a little lower, which makes the piupiu's chequered bands.
      const lowered = 0.04 * (Math.floor((number - 1) / 3) % 2)
      const stripes = STRIPES.map(([from, to]): Vec2 => [-(to + lowered) * drop, -(from + lowered) * drop])
      sketch.add(name, strand, facing('hips', turned, placePoint(placement, [x, 0])), stripes)
      sketch.sew([name, 'top'], [`band_${side}`, `slot ${slot}`])
    }
  }
  sketch.sew(['band_front', 'right'], ['band_back', 'left'])
  sketch.sew(['band_front', 'left'], ['band_back', 'right'])
  return sketch.pattern
}

function bandEdges(count: number, pitch: number, depth: number, waist: Omit<Edge, 'points'>): NamedEdge[] {
  const at = (slot: number): Vec2 => [(slot - count / 2) * pitch, 0]
  const topRight: Vec2 = [at(count)[0], depth]
  const topLeft: Vec2 = [at(0)[0], depth]
  return [
    ...Array.from({ length: count }, (_, slot) => ({ name: `slot ${slot}`, points: [at(slot), at(slot + 1)] })),
    { name: 'right', points: [at(count), topRight] },
    { name: 'waist', points: [topRight, topLeft], ...waist },
    { name: 'left', points: [topLeft, at(0)] },
  ]
}

function strandEdges(halfNeck: number, halfWidth: number, neck: number, drop: number): NamedEdge[] {
  const side = (sign: number): Vec2[] => [
    [sign * halfNeck, 0],
    [sign * halfWidth, -neck],
    [sign * halfWidth, -drop],
  ]
  const [right, left] = [side(1), side(-1)]
  return [
    { name: 'tip', points: [left[2], right[2]] },
    { name: 'right', points: right.toReversed() },
    { name: 'top', points: [right[0], left[0]] },
    { name: 'left', points: left },
  ]
}
