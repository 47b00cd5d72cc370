/**
 * A band that is one quad wide, such as a crown or a strap, has rungs from one rim to the other. The simplifier thins
 * each rim by itself, which twists the faces between them. This takes out whole rungs, the straightest first.
 */
import type { Mesh } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { countUpTo } from '../../core/geometry/join'
import { faceAreas } from '../../core/geometry/mesh'
import { adjacencyOf, distanceBetween } from '../../core/geometry/topology'
import type { Charted } from './uv-charts'

/**
 * Bands with more faces are left to the simplifier. The time grows with the square of the faces, and a fine band shows
 * no twist.
 */
const MOST_FACES = 400

interface Rung {
  ends: number[]
  /** The ends of the next rung, onto which this one is moved. */
  onto: number[]
  /** The area that removing this rung would cut off the two rims. */
  cost: number
}

/** The wedges of the faces that are left. Undefined for cloth that is not such bands, or has too few rungs to spare. */
export function thinBands(
  { positions, vertexOfWedge }: Charted,
  given: Uint32Array,
  triangles: number,
): Uint32Array | undefined {
  if (given.length > MOST_FACES * 3) return undefined
  let wedges = given
  while (wedges.length > triangles * 3) {
    const indices = gather(vertexOfWedge, 1, wedges)
    const [rung] = rungsOf({ positions, indices }).sort((a, b) => a.cost - b.cost)
    if (!rung) return undefined
    const quad = [...rung.ends, ...rung.onto]
    const isGone = (face: number): boolean =>
      indices.subarray(face * 3, face * 3 + 3).every((one) => quad.includes(one))
    const faces = countUpTo(indices.length / 3)
    const gone = gather(wedges, 3, faces.filter(isGone))
    const moved = (wedge: number): number =>
      gone.find((other) => vertexOfWedge[other] === rung.onto[rung.ends.indexOf(vertexOfWedge[wedge])]) ?? wedge
    wedges = gather(
      wedges.map(moved),
      3,
      faces.filter((face) => !isGone(face)),
    )
  }
  return wedges
}

/** The rungs that have a rung on either side. There are none if any vertex lies off the rims. */
function rungsOf(mesh: Mesh): Rung[] {
  const { positions, indices } = mesh
  const { starts, neighbours, faceCounts } = adjacencyOf(mesh)
  const linked = (vertex: number, faces: number): number[] =>
    [...neighbours.subarray(starts[vertex], starts[vertex + 1])].filter(
      (_, at) => faceCounts[starts[vertex] + at] === faces,
    )
  const vertices = [...new Set(indices)]
  if (vertices.some((vertex) => linked(vertex, 1).length !== 2)) return []
  const opposite = (vertex: number): number | undefined =>
    linked(vertex, 2).sort((a, b) => distanceBetween(positions, a, vertex) - distanceBetween(positions, b, vertex))[0]
  return vertices.flatMap((vertex) => {
    const end = opposite(vertex)
    if (end === undefined || end < vertex || opposite(end) !== vertex) return []
    const [own, other] = [linked(vertex, 1), linked(end, 1)]
    const partner = other.find((next) => linked(own[0], 2).includes(next))
    const corners = Uint32Array.of(vertex, ...own, end, ...other)
    // A ring of three rungs is the least that still goes round anything.
    if (partner === undefined || linked(own[0], 1).includes(own[1])) return []
    const [first, second] = faceAreas({ positions, indices: corners })
    return [{ ends: [vertex, end], onto: [own[0], partner], cost: first + second }]
  })
}
