/** Finds what makes a pattern impossible to sew. Each fault names its panel and edge. */
import {
  describeEdge,
  type EdgeRef,
  edgeLength,
  type Panel,
  type Pattern,
  type PatternFault,
  panelBounds,
  type Seam,
  signedArea,
  type Vec2,
} from '../../../shared/pattern'
import { didYouMean } from '../../core/names/nearest'

const MOST_PANELS = 500
const MOST_PANEL_EDGES = 400
const LONGEST_PANEL = 10
const SMALLEST_AREA = 1e-5
/** Points nearer than this are one point. */
const TOUCHING = 1e-5
/** The two sides of a plain seam may differ by this share of its length, or by this many metres. */
const EASED_SHARE = 0.05
const EASED_LENGTH = 0.005
const FULLEST_GATHER = 4

interface Segment {
  from: Vec2
  to: Vec2
}

export function checkPattern({ panels, seams }: Pattern): PatternFault[] {
  if (panels.length === 0 || panels.length > MOST_PANELS)
    return [{ message: `The pattern has ${panels.length} panels.`, fix: `It needs 1 to ${MOST_PANELS}.`, edges: [] }]
  const byName = new Map(panels.map((panel) => [panel.name, panel]))
  const sewn = new Map<string, number>()
  return [
    ...panels.map(outlineFault),
    ...seams.map((seam, index) => seamFault(seam, index, byName, sewn)),
    twistFault(seams),
  ].filter((fault) => fault !== undefined)
}

function faultAt(edges: EdgeRef[], message: string, fix?: string): PatternFault {
  return { place: describeEdge(edges[0]), message, fix, edges }
}

function outlineFault(panel: Panel): PatternFault | undefined {
  const { name, edges } = panel
  const whole = (message: string, fix: string): PatternFault => ({ place: `panel "${name}"`, message, fix, edges: [] })
  if (edges.length < 2 || edges.length > MOST_PANEL_EDGES)
    return whole(`Its outline has ${edges.length} edges.`, `Give it 3 to ${MOST_PANEL_EDGES} corners.`)
  const { min, max } = panelBounds(panel)
  const size = Math.max(max[0] - min[0], max[1] - min[1])
  if (!(size <= LONGEST_PANEL))
    return whole(`It is ${size.toFixed(0)} m across.`, 'Check its units: lengths are metres.')
  for (const [edge, { points }] of edges.entries()) {
    const next = (edge + 1) % edges.length
    const [[x, y], [nextX, nextY]] = [points[points.length - 1], edges[next].points[0]]
    const gap = Math.hypot(nextX - x, nextY - y)
    const here = [{ panel: name, edge }]
    if (gap > TOUCHING)
      return faultAt(here, `The outline is open: this edge ends ${millimetres(gap)} from the start of edge ${next}.`)
    if (edgeLength({ points }) < TOUCHING) return faultAt(here, 'It has no length.', 'Remove the repeated corner.')
  }
  const crossing = crossingEdges(panel)?.map((edge) => ({ panel: name, edge }))
  if (crossing)
    return faultAt(crossing, `It crosses edge ${crossing[1].edge}.`, 'List the corners in order round the outline.')
  if (Math.abs(signedArea(panel)) < SMALLEST_AREA)
    return whole('Its outline encloses nothing.', 'Move its corners apart.')
  return undefined
}

function crossingEdges({ edges }: Panel): number[] | undefined {
  const segments = edges.flatMap(({ points }, edge) => points.slice(1).map((to, i) => ({ edge, from: points[i], to })))
  for (let i = 0; i < segments.length; i++) {
    const a = segments[i]
    for (let j = i + 2; j < segments.length - (i === 0 ? 1 : 0); j++) {
      const b = segments[j]
      if (areApart(a, b, 0) || areApart(a, b, 1)) continue
      if (straddles(a.from, a.to, b.from, b.to) && straddles(b.from, b.to, a.from, a.to)) return [a.edge, b.edge]
    }
  }
  return undefined
}

function areApart(a: Segment, b: Segment, axis: number): boolean {
  const isBefore = (first: Segment, second: Segment): boolean =>
    Math.max(first.from[axis], first.to[axis]) < Math.min(second.from[axis], second.to[axis])
  return isBefore(a, b) || isBefore(b, a)
}

/** Whether the line through `from` and `to` parts two points, or has one of them on it. */
function straddles(from: Vec2, to: Vec2, first: Vec2, second: Vec2): boolean {
  const sideOf = (point: Vec2): number => {
    const area = (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
    return Math.abs(area) < TOUCHING ** 2.5 ? 0 : Math.sign(area)
  }
  return sideOf(first) !== sideOf(second)
}

function seamFault(
  { a, b, gathered }: Seam,
  index: number,
  panels: Map<string, Panel>,
  sewn: Map<string, number>,
): PatternFault | undefined {
  const lengths: number[] = []
  for (const end of [a, b]) {
    const edges = panels.get(end.panel)?.edges
    if (!edges)
      return faultAt(
        [end],
        `Seam ${index} names a panel that does not exist.`,
        didYouMean(end.panel, [...panels.keys()]),
      )
    if (!edges[end.edge])
      return faultAt(
        [end],
        `Seam ${index} names an edge that does not exist.`,
        `The panel has edges 0 to ${edges.length - 1}.`,
      )
    const earlier = sewn.get(describeEdge(end))
    if (earlier === index) return faultAt([end], `Seam ${index} sews it to itself.`, 'Split the edge at its middle.')
    if (earlier !== undefined)
      return faultAt(
        [end],
        `Seams ${earlier} and ${index} both sew it.`,
        'An edge takes one seam: split it with a corner.',
      )
    sewn.set(describeEdge(end), index)
    lengths.push(edgeLength(edges[end.edge]))
  }
  const [short, long] = lengths.toSorted((first, second) => first - second)
  if (long <= (gathered ? short * FULLEST_GATHER : short * (1 + EASED_SHARE)) + EASED_LENGTH) return undefined
  return faultAt(
    [a, b],
    `It is ${millimetres(lengths[0])} long, but seam ${index} joins it to ${describeEdge(b)}, which is ${millimetres(lengths[1])}.`,
    gathered
      ? `A gather takes in at most ${FULLEST_GATHER} times its length.`
      : 'Check the edge numbers and make the lengths agree. A written-out seam can set "gather": true.',
  )
}

/** A ring of panels with an odd number of flipped seams is a Möbius band, which sews shut but cannot be worn. */
function twistFault(seams: Seam[]): PatternFault | undefined {
  const joined = new Map<string, { to: string; flipped: boolean }>()
  const rootOf = (panel: string): { root: string; isTurned: boolean } => {
    const link = joined.get(panel)
    if (!link) return { root: panel, isTurned: false }
    const { root, isTurned } = rootOf(link.to)
    return { root, isTurned: isTurned !== link.flipped }
  }
  // Plain seams are joined first, so that the seam that the error names is a flipped one.
  for (const seam of seams.toSorted((first, second) => +!!first.flipped - +!!second.flipped)) {
    const [a, b] = [rootOf(seam.a.panel), rootOf(seam.b.panel)]
    const flipped = (a.isTurned !== b.isTurned) !== !!seam.flipped
    if (a.root !== b.root) joined.set(a.root, { to: b.root, flipped })
    else if (flipped)
      return faultAt(
        [seam.a, seam.b],
        `Seam ${seams.indexOf(seam)} joins it to ${describeEdge(seam.b)} with a twist.`,
        'Remove its "flip".',
      )
  }
  return undefined
}

function millimetres(metres: number): string {
  return `${Number((metres * 1000).toFixed(metres < 0.01 ? 2 : 0))} mm`
}
