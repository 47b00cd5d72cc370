/** The constraints that make cut cloth behave as cloth. */
import { linkEdges, nextCorner } from '../../core/geometry/edge-links'
import { countUpTo } from '../../core/geometry/join'
import type { CutPattern } from './cut'

export interface Weave {
  /** For each point of the cut, the particle that carries it. */
  particles: Uint32Array
  count: number
  /** Faces by particle, and the same faces by point. */
  indices: Uint32Array
  points: Uint32Array
  /** The two particles of each length constraint. */
  links: Uint32Array
  lengths: Float64Array
  /** The four particles of each bending constraint: the shared edge, then the two far corners. */
  hinges: Uint32Array
  /**
   * The four weights of each hinge. They form a unit vector, and the weighted sum of its particles is zero when it is
   * flat.
   */
  hingeWeights: Float64Array
}

export function weave(cut: CutPattern, particles: Uint32Array): Weave {
  const count = particles.reduce((most, particle) => Math.max(most, particle), 0) + 1
  const points = cut.indices.filter((_, corner) => {
    const first = corner - (corner % 3)
    const a = particles[cut.indices[first]]
    const b = particles[cut.indices[first + 1]]
    const c = particles[cut.indices[first + 2]]
    return a !== b && b !== c && c !== a
  })
  const indices = points.map((point) => particles[point])
  const across = new Int32Array(indices.length)
  linkEdges(indices, count, countUpTo(indices.length), across)
  const lengthAt = restLengths(cut, points)
  const [links, lengths, hinges, hingeWeights]: number[][] = [[], [], [], []]
  for (const corner of byParticle(indices)) {
    const other = across[corner]
    if (other >= 0 && other < corner) continue
    const [from, to] = [indices[corner], indices[nextCorner(corner)]]
    links.push(from, to)
    // A gathered edge takes the length of the edge that it is sewn to.
    lengths.push(other < 0 ? lengthAt(corner) : Math.min(lengthAt(corner), lengthAt(other)))
    if (other < 0) continue
    const first = cornerAgainst(cut.flat, points, corner)
    const second = cornerAgainst(cut.flat, points, other)
    if (indices[other] !== from) second.along = 1 - second.along
    const weights = [
      (1 - first.along) * second.height + (1 - second.along) * first.height,
      first.along * second.height + second.along * first.height,
      -second.height,
      -first.height,
    ]
    const size = Math.hypot(...weights) || 1
    hinges.push(from, to, indices[nextCorner(nextCorner(corner))], indices[nextCorner(nextCorner(other))])
    for (const weight of weights) hingeWeights.push(weight / size)
  }
  return {
    ...{ particles, count, indices, points },
    links: Uint32Array.from(links),
    lengths: Float64Array.from(lengths),
    hinges: Uint32Array.from(hinges),
    hingeWeights: Float64Array.from(hingeWeights),
  }
}

/** Corners in the order of their particles, which runs row by row: a sweep then carries a pull across the cloth. */
function byParticle(indices: Uint32Array): Uint32Array {
  return countUpTo(indices.length).sort((a, b) => indices[a] - indices[b] || a - b)
}

/** The length of the edge that starts at a corner, less what elastic takes in. */
function restLengths({ flat, chains }: CutPattern, points: Uint32Array): (corner: number) => number {
  const key = (a: number, b: number): number => Math.min(a, b) * flat.length + Math.max(a, b)
  const shares = new Map<number, number>()
  for (const { edge, points: chain } of chains)
    for (let i = 1; edge.elastic && i < chain.length; i++) shares.set(key(chain[i - 1], chain[i]), edge.elastic)
  return (corner) => {
    const [a, b] = [points[corner], points[nextCorner(corner)]]
    return Math.hypot(flat[a * 2] - flat[b * 2], flat[a * 2 + 1] - flat[b * 2 + 1]) * (shares.get(key(a, b)) ?? 1)
  }
}

/** Where a face's third corner lies: as a share of the way along the edge that starts at `corner`, and how far off. */
function cornerAgainst(flat: Float32Array, points: Uint32Array, corner: number): { along: number; height: number } {
  const a = points[corner] * 2
  const b = points[nextCorner(corner)] * 2
  const c = points[nextCorner(nextCorner(corner))] * 2
  const [x, y] = [flat[b] - flat[a], flat[b + 1] - flat[a + 1]]
  const [farX, farY] = [flat[c] - flat[a], flat[c + 1] - flat[a + 1]]
  const length = Math.hypot(x, y)
  return { along: (farX * x + farY * y) / length ** 2, height: Math.abs(x * farY - y * farX) / length }
}
