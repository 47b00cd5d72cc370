/**
 * Panels that touch without sharing vertices would be simplified apart, each side keeping other points of the seam, and
 * a crack would open between them. This gives both sides the same vertices first.
 */
import { vec3 } from 'gl-matrix'
import type { Cloth, Vec3 } from '../../../shared/model'
import { appendWedges, gather, type WedgeMix } from '../../core/geometry/cloth'
import { linkEdges, nextCorner, OPEN } from '../../core/geometry/edge-links'
import { countUpTo } from '../../core/geometry/join'
import { faceAreas, faceNormal, pointAt } from '../../core/geometry/mesh'
import { distanceBetween } from '../../core/geometry/topology'

/** Edges this close are a seam. Strips that hang farther apart stay free. */
const CONTACT = 0.001
/** What is left of side walls may face any way. A narrow strap's far side lies inside its faces. */
const IN_CONTACT: Rule = { gap: CONTACT, overlap: 0, alikeCosine: -Infinity }
/** Without the walls the gap is wider, and both sides face the same way, unlike the layers of a fold. */
const TO_SEW: Rule = { gap: 3 * CONTACT, overlap: CONTACT, alikeCosine: 0.2 }
/** The two sides of a seam run opposite ways. */
const OPPOSED_COSINE = -0.7
/** A wall is two faces deep, and a face takes new points on one of its edges in a round. */
const ROUNDS = 2

interface Rule {
  gap: number
  overlap: number
  alikeCosine: number
}

interface RimEdge {
  corner: number
  ends: number[]
  start: Vec3
  direction: vec3
  length: number
  normal: Vec3
  /** The span that it covers along a slanted axis, on which neither hems nor side seams bunch up. */
  low: number
  high: number
}

/** A vertex of one side, and where it lies along an edge of the other. */
interface Touch {
  edge: RimEdge
  share: number
  distance: number
}

/** Vertices keep their numbers and positions, so some go unused. Locked ones are left as they are. */
export function zipSeams(cloth: Cloth, isLocked?: Uint8Array): Cloth {
  const contacts = findTouches(cloth, rimEdges(cloth, countUpTo(cloth.indices.length), isLocked), IN_CONTACT)
  if (contacts.size === 0) return cloth
  const seam = new Uint8Array(cloth.positions.length / 3)
  for (const [vertex, { edge }] of contacts) for (const end of [vertex, ...edge.ends]) seam[end] = 1
  let zipped = cloth
  const seamEdges = (): RimEdge[] => rimEdges(zipped, cornersAt(zipped.indices, seam), isLocked)
  for (let round = 0; round < ROUNDS; round++) zipped = dropSlivers(zipped, seamEdges(), seam)
  zipped = mergeEnds(zipped, findTouches(zipped, seamEdges(), TO_SEW))
  for (let round = 0; round < ROUNDS; round++) zipped = splitEdges(zipped, findTouches(zipped, seamEdges(), TO_SEW))
  return zipped
}

/** The corners whose edge has a marked end. */
function cornersAt(indices: Uint32Array, isMarked: Uint8Array): Uint32Array {
  const corners: number[] = []
  for (let first = 0; first < indices.length; first += 3) {
    if ((isMarked[indices[first]] | isMarked[indices[first + 1]] | isMarked[indices[first + 2]]) === 0) continue
    for (let corner = first; corner < first + 3; corner++)
      if (isMarked[indices[corner]] || isMarked[indices[nextCorner(corner)]]) corners.push(corner)
  }
  return Uint32Array.from(corners)
}

/** Drops the remains of side walls along `edges`, and marks in `seam` the vertices that this lays bare. */
function dropSlivers(cloth: Cloth, edges: RimEdge[], seam: Uint8Array): Cloth {
  const { positions, indices } = cloth
  const rimFaces = edges.map(({ corner }) => (corner / 3) | 0)
  const rim = gather(indices, 3, rimFaces)
  const isSliver = new Uint8Array(indices.length / 3)
  for (const [index, area] of faceAreas({ positions, indices: rim }).entries()) {
    const [a, b, c] = [rim[index * 3], rim[index * 3 + 1], rim[index * 3 + 2]]
    const longest = Math.max(
      distanceBetween(positions, a, b),
      distanceBetween(positions, b, c),
      distanceBetween(positions, c, a),
    )
    if (2 * area < longest * CONTACT) isSliver[rimFaces[index]] = seam[a] = seam[b] = seam[c] = 1
  }
  if (!isSliver.includes(1)) return cloth
  const faces = unmarked(isSliver)
  return {
    ...cloth,
    indices: gather(indices, 3, faces),
    wedges: gather(cloth.wedges, 3, faces),
    faceMaterials: gather(cloth.faceMaterials, 1, faces),
  }
}

function unmarked(marks: Uint8Array): Uint32Array {
  const numbers = new Uint32Array(marks.length)
  let count = 0
  for (let number = 0; number < marks.length; number++) if (!marks[number]) numbers[count++] = number
  return numbers.subarray(0, count)
}

/** The open edges among `corners`, which must hold both sides of each edge that they name. */
function rimEdges(cloth: Cloth, corners: Uint32Array, isLocked?: Uint8Array): RimEdge[] {
  const { positions, indices } = cloth
  const across = new Int32Array(indices.length)
  linkEdges(indices, positions.length / 3, corners, across)
  const edges: RimEdge[] = []
  for (let corner = across.indexOf(OPEN); corner >= 0; corner = across.indexOf(OPEN, corner + 1)) {
    const ends = [indices[corner], indices[nextCorner(corner)]]
    const length = distanceBetween(positions, ends[0], ends[1])
    if (length === 0 || ends.some((vertex) => isLocked?.[vertex])) continue
    const [start, end] = ends.map((vertex) => pointAt(positions, vertex))
    const spans = [start, end].map(([x, y, z]) => (x + y + z) / Math.sqrt(3))
    const direction = vec3.normalize([0, 0, 0], vec3.subtract([0, 0, 0], end, start))
    const normal = faceNormal(cloth, (corner / 3) | 0)
    edges.push({ corner, ends, start, direction, length, normal, low: Math.min(...spans), high: Math.max(...spans) })
  }
  return edges.sort((a, b) => a.low - b.low)
}

function findTouches(cloth: Cloth, edges: RimEdge[], { gap, overlap, alikeCosine }: Rule): Map<number, Touch> {
  const touches = new Map<number, Touch>()
  const offer = (edge: RimEdge, vertex: number): void => {
    const touch = touchOf(cloth, edge, vertex, overlap)
    if (touch && touch.distance < (touches.get(vertex)?.distance ?? gap)) touches.set(vertex, touch)
  }
  edges.forEach((edge, index) => {
    for (let later = index + 1; later < edges.length && edges[later].low <= edge.high + gap; later++) {
      const other = edges[later]
      if (vec3.distance(edge.start, other.start) > edge.length + other.length + gap) continue
      if (vec3.dot(edge.direction, other.direction) > OPPOSED_COSINE) continue
      if (vec3.dot(edge.normal, other.normal) < alikeCosine) continue
      for (const vertex of other.ends) offer(edge, vertex)
      for (const vertex of edge.ends) offer(other, vertex)
    }
  })
  return touches
}

function touchOf({ positions, indices }: Cloth, edge: RimEdge, vertex: number, overlap: number): Touch | undefined {
  if (edge.ends.includes(vertex)) return undefined
  const { start, direction, length, normal, corner } = edge
  const fromStart = (to: number): vec3 => vec3.subtract([0, 0, 0], pointAt(positions, to), start)
  const offset = fromStart(vertex)
  const inward = vec3.cross([0, 0, 0], normal, direction)
  const faceWidth = vec3.dot(fromStart(indices[nextCorner(nextCorner(corner))]), inward)
  if (vec3.dot(offset, inward) > Math.max(overlap, faceWidth / 2)) return undefined
  const along = Math.min(length, Math.max(0, vec3.dot(offset, direction)))
  return { edge, share: along / length, distance: vec3.length(vec3.scaleAndAdd(offset, offset, direction, -along)) }
}

/** Makes one vertex of each two that are each other's nearest across a seam. */
function mergeEnds(cloth: Cloth, touches: Map<number, Touch>): Cloth {
  const nearestEnd = (touch?: Touch): number => touch?.edge.ends[Math.round(touch.share)] ?? -1
  const merged = countUpTo(cloth.positions.length / 3)
  for (const [vertex, touch] of touches) {
    const other = nearestEnd(touch)
    const isPair = other < vertex && nearestEnd(touches.get(other)) === vertex
    if (isPair && distanceBetween(cloth.positions, vertex, other) < TO_SEW.gap) merged[vertex] = other
  }
  return { ...cloth, indices: gather(merged, 1, cloth.indices) }
}

/** Cuts each touched face into a fan through the vertices that lie along its edge. */
function splitEdges(cloth: Cloth, touches: Map<number, Touch>): Cloth {
  const cuts = new Map<number, { corner: number; points: { vertex: number; share: number }[] }>()
  for (const [vertex, { edge, share }] of touches) {
    if (share === 0 || share === 1) continue
    const face = (edge.corner / 3) | 0
    const cut = cuts.get(face) ?? { corner: edge.corner, points: [] }
    if (cut.corner === edge.corner) cut.points.push({ vertex, share })
    cuts.set(face, cut)
  }
  const count = [...cuts.values()].reduce((sum, { points }) => sum + points.length, 0)
  if (count === 0) return cloth
  let [face, wedge] = [cloth.faceMaterials.length, cloth.uvs.length / 2]
  const indices = lengthened(cloth.indices, new Uint32Array((face + count) * 3))
  const wedges = lengthened(cloth.wedges, new Uint32Array(indices.length))
  const faceMaterials = lengthened(cloth.faceMaterials, new Uint16Array(face + count))
  const mixes: WedgeMix[] = []
  for (const [whole, { corner, points }] of cuts) {
    const [end, apex] = [nextCorner(corner), nextCorner(nextCorner(corner))]
    const ends = [wedges[corner], wedges[end]]
    for (const { vertex, share } of points.sort((a, b) => a.share - b.share)) {
      mixes.push({ like: ends[Math.round(share)], wedges: ends, weights: [1 - share, share] })
      indices.set([indices[corner], vertex, indices[apex]], face * 3)
      wedges.set([wedges[corner], wedge, wedges[apex]], face * 3)
      faceMaterials[face++] = faceMaterials[whole]
      indices[corner] = vertex
      wedges[corner] = wedge++
    }
  }
  return { ...cloth, ...appendWedges(cloth, mixes), indices, wedges, faceMaterials }
}

function lengthened<T extends Uint16Array | Uint32Array>(values: T, longer: T): T {
  longer.set(values)
  return longer
}
