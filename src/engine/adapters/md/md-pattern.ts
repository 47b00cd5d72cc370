/** Our pattern in Marvelous Designer's terms: millimetres, numbered lines, and arrangement points. */

import type { Vec3 } from '../../../shared/model'
import {
  describeEdge,
  type Edge,
  edgeLength,
  outlineOf,
  type Panel,
  type Pattern,
  panelBounds,
  placePoint,
  pointAlong,
} from '../../../shared/pattern'

const CORNER = 0
const SPLINE = 2
const SPLINE_STEP_M = 0.02
const MOST_SPLINE_SPANS = 24
const PANEL_GAP_M = 0.05
const ARM_ZONE_ENDS_M = [0.2, 0.42]
/**
 * The elastic ratio for an edge that must stay at its height. Marvelous Designer cannot pin one there, and a plain
 * waist slides down.
 */
const HELD_ELASTIC = 0.97

type MdPoint = [x: number, y: number, kind: number]

interface MdPanel {
  name: string
  points: MdPoint[]
  lengths: number[]
  elastic: [line: number, length: number][]
  /** Regular expressions for the name of the panel's arrangement point, best first. */
  point_rules: string[]
  shape: 'Flat' | 'Curved'
  is_upright: boolean
  /** The height of the panel's middle. */
  height: number
  /** The panel's place round the trunk: 0 is the back, 25 the left and 50 the front. */
  around: number
}

export interface MdPattern {
  panels: MdPanel[]
  seams: { sides: number[]; start_to_start: boolean; label: string }[]
  /** The height of the highest point as placed. */
  top: number
}

const millimetres = (metres: number): number => Math.round(metres * 1e5) / 100

export function toMdPattern({ panels, seams }: Pattern): MdPattern {
  const indexOf = new Map(panels.map(({ name }, index) => [name, index]))
  let left = 0
  let top = -Infinity
  const laidOut = panels.map((panel) => {
    const { min, max } = panelBounds(panel)
    const shift = left - min[0]
    left += max[0] - min[0] + PANEL_GAP_M
    for (const point of outlineOf(panel)) top = Math.max(top, placePoint(panel.placement, point)[2])
    return toMdPanel(panel, shift, panels)
  })
  return {
    panels: laidOut,
    seams: seams.map(({ a, b, startToStart }) => ({
      sides: [a, b].flatMap(({ panel, edge }) => [indexOf.get(panel) ?? -1, edge]),
      start_to_start: startToStart,
      label: `${describeEdge(a)} and ${describeEdge(b)}`,
    })),
    top: millimetres(top),
  }
}

function toMdPanel(panel: Panel, shift: number, panels: Panel[]): MdPanel {
  const { name, edges, placement } = panel
  const [x, y, z] = middleOf(panel)
  const isOnLimb = placement.on !== 'torso' && placement.on !== 'hips'
  return {
    // The panel is named as its group will be in the exported OBJ.
    name: name.trim().replace(/\s+/g, '_'),
    points: edges.flatMap((edge) => pointsOf(edge, shift)),
    lengths: edges.map((edge) => millimetres(edgeLength(edge))),
    elastic: edges.flatMap((edge, line): MdPanel['elastic'] => {
      const share = edge.elastic ?? (edge.holdZ === undefined ? undefined : HELD_ELASTIC)
      return share === undefined ? [] : [[line, millimetres(share * edgeLength(edge))]]
    }),
    point_rules: pointRules(panel, panels),
    // Trunk panels are flat, since curved ones would start inside the body.
    shape: isOnLimb ? 'Curved' : 'Flat',
    is_upright: !placement.on.startsWith('arm'),
    height: millimetres(z),
    around: (Math.round((Math.atan2(x, y) / Math.PI) * 50) + 100) % 100,
  }
}

/**
 * Lists an edge's start and the points that bend it. Its end is left to the next edge, since a repeated point would
 * renumber the lines.
 */
function pointsOf(edge: Edge, shift: number): MdPoint[] {
  const wanted = Math.max(4, Math.ceil(edgeLength(edge) / SPLINE_STEP_M))
  const spans = edge.points.length > 2 ? Math.min(MOST_SPLINE_SPANS, wanted) : 1
  return Array.from({ length: spans }, (_, i) => {
    const [x, y] = pointAlong(edge, i / spans)
    return [millimetres(x + shift), millimetres(y), i === 0 ? CORNER : SPLINE]
  })
}

function middleOf(panel: Panel): Vec3 {
  const { min, max } = panelBounds(panel)
  return placePoint(panel.placement, [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2])
}

/** MD centres a panel on its point, and an arm has three: 1 on the upper arm, 2 at the elbow and 3 at the wrist. */
function armZone(panel: Panel, panels: Panel[]): number {
  const sleeve = panels
    .filter(({ placement }) => placement.on === panel.placement.on)
    .flatMap((one) => outlineOf(one).map((point) => placePoint(one.placement, point)))
  const armhole = sleeve.reduce((inmost, point) => (Math.abs(point[0]) < Math.abs(inmost[0]) ? point : inmost))
  const [x, , z] = middleOf(panel)
  const downArmM = Math.hypot(x - armhole[0], z - armhole[2])
  return 1 + ARM_ZONE_ENDS_M.filter((end) => downArmM > end).length
}

/** A panel on the hips that is taller than this is a skirt, whose middle lies below the lowest point of the trunk. */
const TALLEST_BAND_M = 0.25

function pointRules(panel: Panel, panels: Panel[]): string[] {
  const { on, side } = panel.placement
  if (on === 'torso' || on === 'hips') {
    const face = side === 'back' ? 'Back' : 'Front'
    const { min, max } = panelBounds(panel)
    const isSkirt = on === 'hips' && max[1] - min[1] > TALLEST_BAND_M
    const onTrunk = [`^Body_${face}_Center_${on === 'torso' ? 2 : 5}$`, `^Body_${face}_Center`, `^Body_${face}`]
    return isSkirt ? [`^Leg_Skirt_${face}$`, ...onTrunk] : onTrunk
  }
  const isLeft = on.endsWith('l')
  const isOutside = (side === 'left') === isLeft
  const face = { front: 'Front', back: 'Back' }[side as string] ?? (isOutside ? 'Outside' : 'Inside')
  const end = `_${isLeft ? 'L' : 'R'}$`
  if (on.startsWith('leg')) return [`^Leg_${face}.*${end}`]
  return [`_${armZone(panel, panels)}`, '.*'].flatMap((zone) =>
    [face, 'Outside'].map((at) => `^Arm_${at}${zone}${end}`),
  )
}
