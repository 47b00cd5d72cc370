/** Cuts a pattern's panels from triangulated cloth, with matching points on the two sides of each seam. */
import { InputError } from '../../../shared/errors'
import {
  describeEdge,
  type Edge,
  type EdgeRef,
  edgeLength,
  type Pattern,
  pointAlong,
  signedArea,
} from '../../../shared/pattern'
import { type Triangulation, triangulate } from './triangulate'

/** An edge shorter than this, in metres, is left out, and its ends become one point. */
const SHORTEST_EDGE = 0.002

export interface CutPattern {
  pattern: Pattern
  spacing: number
  /** Each point's x and y on its own flat panel. */
  flat: Float32Array
  pointPanels: Uint32Array
  /** The triangles, which face outward and are listed panel by panel. */
  indices: Uint32Array
  /** Each edge's points, from start to end. */
  chains: { edge: Edge; points: number[] }[]
  /** Pairs of points that are sewn together. */
  stitches: Uint32Array
  stitchSeams: Uint32Array
}

export function cutPanels(pattern: Pattern, spacing: number): CutPattern {
  const segments = segmentCounts(pattern, spacing)
  const chains = new Map<string, CutPattern['chains'][number]>()
  const [flat, pointPanels, indices]: number[][] = [[], [], []]
  pattern.panels.forEach((panel, number) => {
    const counts = panel.edges.map((_, edge) => segments.get(describeEdge({ panel: panel.name, edge })) ?? 0)
    const outline = panel.edges.flatMap((edge, i) =>
      Array.from({ length: counts[i] }, (_, step) => pointAlong(edge, step / counts[i])),
    )
    const first = pointPanels.length
    const piece = triangulated(panel.name, () => triangulate(outline, spacing, signedArea(panel) > 0))
    let start = 0
    panel.edges.forEach((edge, i) => {
      const points = Array.from({ length: counts[i] + 1 }, (_, step) => first + ((start + step) % outline.length))
      chains.set(describeEdge({ panel: panel.name, edge: i }), { edge, points })
      start += counts[i]
    })
    for (const index of piece.indices) indices.push(first + index)
    for (let i = 0; i < piece.points.length; i += 2) {
      flat.push(piece.points[i], piece.points[i + 1])
      pointPanels.push(number)
    }
  })
  const pointsOf = (end: EdgeRef): number[] => chains.get(describeEdge(end))?.points ?? []
  const stitches = pattern.seams.flatMap(({ a, b, startToStart }, seam) => {
    const others = startToStart ? pointsOf(b) : pointsOf(b).toReversed()
    return pointsOf(a).map((point, i) => ({ pair: [point, others[i]], seam }))
  })
  return {
    ...{ pattern, spacing, chains: [...chains.values()] },
    flat: Float32Array.from(flat),
    pointPanels: Uint32Array.from(pointPanels),
    indices: Uint32Array.from(indices),
    stitches: Uint32Array.from(stitches.flatMap(({ pair }) => pair)),
    stitchSeams: Uint32Array.from(stitches, ({ seam }) => seam),
  }
}

function segmentCounts({ panels, seams }: Pattern, spacing: number): Map<string, number> {
  const counts = new Map<string, number>()
  for (const { name, edges } of panels) {
    edges.forEach((edge, index) => {
      const length = edgeLength(edge)
      const least = edges.length < 3 ? 2 : 1
      const count = length < SHORTEST_EDGE ? 0 : Math.max(least, Math.round(length / spacing))
      counts.set(describeEdge({ panel: name, edge: index }), count)
    })
  }
  for (const { a, b } of seams) {
    const ends = [a, b].map(describeEdge)
    const count = Math.max(...ends.map((end) => counts.get(end) ?? 0))
    for (const end of ends) counts.set(end, count)
  }
  return counts
}

function triangulated(panel: string, work: () => Triangulation): Triangulation {
  const problem = {
    place: `panel "${panel}"`,
    message: 'It is too narrow to be cut into triangles of this size.',
    fix: 'Widen it, or lower md.particle_mm.',
  }
  let piece: Triangulation
  try {
    piece = work()
  } catch {
    throw new InputError(problem)
  }
  if (piece.indices.length === 0) throw new InputError(problem)
  return piece
}

/** For each point, its particle once the seams are shut, numbered in order of first use. */
export function sewnParticles({ pointPanels, stitches }: CutPattern): Uint32Array {
  const parents = pointPanels.map((_, point) => point)
  const rootOf = (point: number): number => (parents[point] === point ? point : rootOf(parents[point]))
  for (let i = 0; i < stitches.length; i += 2) {
    const [a, b] = [rootOf(stitches[i]), rootOf(stitches[i + 1])]
    parents[Math.max(a, b)] = Math.min(a, b)
  }
  const particles = new Uint32Array(parents.length)
  let count = 0
  for (let point = 0; point < parents.length; point++)
    particles[point] = parents[point] === point ? count++ : particles[parents[point]]
  return particles
}
