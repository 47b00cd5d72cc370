/** Panels and seams that a config writes out. */
import { vec3 } from 'gl-matrix'
import type { MdConfig } from '../../../shared/config/md'
import { type WrittenPanel, writtenPatternSchema } from '../../../shared/config/pattern-forms'
import { InputError } from '../../../shared/errors'
import type { Vec3 } from '../../../shared/model'
import {
  describeEdge,
  type Edge,
  type Panel,
  type PanelPlacement,
  type Pattern,
  panelBounds,
} from '../../../shared/pattern'
import { bezier } from './curves'
import { requirePanelOnBody } from './heights'
import type { Measures } from './measure'
import { besideTrunk, CLEARANCE, facing, meetsStartToStart, moved, OUTWARD } from './placing'
import { readForm } from './read-form'
import { middleOf } from './tape'

const FORM =
  'A panel is { "outline": [[x, y], ...], "on": "hips" }, and a seam { "a": ["front", 1], "b": ["back", 3] }.'
/** An edge this near the top of a panel that hangs from the waist is part of its waistline. */
const WAISTLINE = 0.05

export function readWritten(md: MdConfig, body: Measures, file: string): Pattern {
  const written = readForm(writtenPatternSchema, md, file, ['md'], FORM)
  const specs = Object.entries(written.panels)
  const hangsFromWaist = specs.every(([, { on }]) => on !== 'torso')
  const panels = specs.map(([name, spec]): Panel => {
    requirePanelOnBody(name, spec, body, file)
    const edges = edgesOf(name, spec, file)
    const isAlone = specs.filter(([, { on }]) => on === spec.on).length === 1
    const wraps = isAlone && written.seams.some(({ a, b }) => a[0] === name && b[0] === name)
    const placement = place(edges, spec, body, wraps)
    return {
      name,
      edges: hangsFromWaist && !spec.on.startsWith('arm') ? heldAtTop(edges, placement) : edges,
      placement,
    }
  })
  const byName = new Map(panels.map((panel) => [panel.name, panel]))
  const seams = written.seams.map(({ a, b, gather = false, flip = false }) => {
    const [first, second] = [a, b].map(([name]) => byName.get(name) ?? { edges: [] })
    const startToStart = meetsStartToStart(first, second) !== flip
    const ends = { a: { panel: a[0], edge: a[1] }, b: { panel: b[0], edge: b[1] } }
    return { ...ends, startToStart, gathered: gather, flipped: flip }
  })
  return { panels, seams }
}

function edgesOf(panel: string, { outline, curves, elastic }: WrittenPanel, file: string): Edge[] {
  const isRepeated = outline.length > 1 && String(outline[0]) === String(outline.at(-1))
  const corners = isRepeated ? outline.slice(0, -1) : outline
  for (const key of [...Object.keys(curves), ...Object.keys(elastic)]) {
    if (/^(0|[1-9]\d*)$/.test(key) && Number(key) < corners.length) continue
    const fix = `Its edges are numbered 0 to ${corners.length - 1}.`
    const place = describeEdge({ panel, edge: Number(key) }).replace(/NaN$/, JSON.stringify(key))
    throw new InputError({ file, place, message: 'There is no such edge to curve or draw in.', fix })
  }
  return corners.map((corner, edge) => ({
    points: bezier(corner, ...(curves[edge] ?? []), corners[(edge + 1) % corners.length]),
    elastic: elastic[edge],
  }))
}

/** Centres the panel on its side of its body part. One that `wraps` goes all the way round. */
function place(
  edges: Edge[],
  { on, side, top_m, shift }: WrittenPanel,
  body: Measures,
  wraps: boolean,
): PanelPlacement {
  const { min, max } = panelBounds({ edges })
  const topZ = top_m ?? (on === 'torso' ? body.neck[1] + CLEARANCE : body.waistZ)
  const lowZ = Math.max(topZ - (max[1] - min[1]), body.ankleZ + 0.05 * body.size)
  const { placement, radius } =
    on === 'arm_l' || on === 'arm_r'
      ? besideArm(body, on, side, top_m ?? 0)
      : { placement: besideTrunk(body, on, side, [lowZ, topZ], topZ), radius: trunkRadius(body, on, lowZ, topZ) }
  if (on === 'leg_l' || on === 'leg_r')
    placement.origin[0] += (on === 'leg_l' ? 1 : -1) * (middleOf(body.leg(body.kneeZ))[0] - body.centreX)
  const middle = (min[0] + max[0]) / 2 - shift
  const origin = moved(placement.origin, placement.up, -max[1])
  if (!wraps) return { ...placement, origin: moved(origin, placement.across, -middle) }
  const wrapRadius = Math.max(radius, (max[0] - min[0]) / (1.9 * Math.PI))
  // The cylinder touches the panel at x = 0, so it is turned until the panel's middle faces its side.
  const axis = moved(origin, OUTWARD[side], -depthOfAxis(placement, body, lowZ, topZ))
  const turn = middle / wrapRadius
  const outward = moved(moved([0, 0, 0], OUTWARD[side], Math.cos(turn)), placement.across, -Math.sin(turn))
  return { ...facing(on, outward, moved(axis, outward, wrapRadius), placement.up), side, wrapRadius }
}

/** How far behind a placed panel the middle of its body part is. */
function depthOfAxis({ on, side, origin }: PanelPlacement, body: Measures, lowZ: number, topZ: number): number {
  if (on.startsWith('arm')) return armRadius(body)
  const [x, y] = middleOf(body.torsoBetween(lowZ, topZ))
  return vec3.dot([origin[0] - x, origin[1] - y, 0], OUTWARD[side])
}

function trunkRadius(body: Measures, on: PanelPlacement['on'], lowZ: number, topZ: number): number {
  const { min, max } = on.startsWith('leg') ? body.leg(topZ) : body.torsoBetween(lowZ, Math.min(topZ, body.armpitZ))
  return Math.max(max[0] - min[0], max[1] - min[1]) / 2 + CLEARANCE
}

function armRadius(body: Measures): number {
  return body.arm(0.25 * body.arms.l.length).girth / (2 * Math.PI) + 1.5 * CLEARANCE
}

/** Up the panel is towards the shoulder, and its top is `distance` down the arm. */
function besideArm(
  body: Measures,
  on: 'arm_l' | 'arm_r',
  side: PanelPlacement['side'],
  distance: number,
): { placement: PanelPlacement; radius: number } {
  const { joint, direction } = body.arms[on === 'arm_l' ? 'l' : 'r']
  const [outward, radius] = [OUTWARD[side === 'back' ? 'back' : 'front'], armRadius(body)]
  const origin = moved(moved(joint, direction, distance), outward, radius)
  return { placement: facing(on, outward, origin, vec3.negate([0, 0, 0], direction) as Vec3), radius }
}

function heldAtTop(edges: Edge[], { origin }: PanelPlacement): Edge[] {
  const top = panelBounds({ edges }).max[1]
  return edges.map((edge) =>
    edge.points.every(([, y]) => y > top - WAISTLINE) ? { ...edge, holdZ: origin[2] + top } : edge,
  )
}
