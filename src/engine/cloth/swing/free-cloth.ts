/** Finds the cloth that hangs free of the body, and whether it is a skirt, a cape or strands. */
import { type Body, INFLUENCES, type Mesh, type SkinnedMesh } from '../../../shared/model'
import { armMask, findLimbs } from '../../core/geometry/limbs'
import { worldMatrices } from '../../core/geometry/rig'
import { adjacencyOf, edgesOf } from '../../core/geometry/topology'
import { jointPosition } from '../../core/geometry/turn-bones'
import { findLegs, type Legs } from '../skin/legs'
import { skirtLikeVertices } from '../skin/skirt-region'
import { BUILDS, type SwingKind } from './builds'

/** Lengths here are for legs whose hip joints are this many metres above the floor, and are scaled for others. */
const ADULT_HIP_HEIGHT = 0.93
/** Cloth that hangs less far than this below the line is too short to swing. */
const SHORTEST_DROP = 0.15
/** Half way down the trunk, a cape leaves at least this angle uncovered. */
const CAPE_OPENING = (130 * Math.PI) / 180
const WIDEST_STRAND = 0.09
const FEWEST_STRANDS = 4
/** Cloth is strands if this share of its free vertices is in them. */
const STRAND_SHARE = 0.6

export interface FreeCloth {
  kind: SwingKind
  legs: Legs
  /** The height below which cloth is free. */
  line: number
  /** The trunk's bone that carries it. */
  anchor: number
  /** The upright axis that it hangs round. */
  centre: [number, number]
  /** 1 for an adult. */
  size: number
  /** Marks the vertices that may swing, at any height. */
  isLoose: Uint8Array
  /** For strands: the vertices of each. */
  strands: number[][]
}

/**
 * Undefined if nothing hangs free, as on trousers or a short top, or if the body has no legs that we recognise. Cloth
 * without a skin has its sleeves told apart only by their height.
 */
export function findFreeCloth(cloth: Mesh & Partial<SkinnedMesh>, body: Body, line?: number): FreeCloth | undefined {
  const legs = findLegs(body)
  if (!legs) return undefined
  const { positions, skin } = cloth
  const limbs = findLimbs(body.rig)
  const world = worldMatrices(body.rig)
  const size = legs.hipHeight / ADULT_HIP_HEIGHT
  const [left, right] = legs.legs.map(({ joints }) => joints[0])
  const centre: FreeCloth['centre'] = [(left[0] + right[0]) / 2, (left[1] + right[1]) / 2]
  const shoulderHeight = limbs.l.upperArm === undefined ? Infinity : jointPosition(world, limbs.l.upperArm)[2]
  const chestHeight = (legs.hipHeight + 2 * shoulderHeight) / 3
  const round = azimuthsAt(cloth, chestHeight, centre)
  const isCape = round.length > 0 && widestGap(round).angle > CAPE_OPENING && !isBib(round)

  const isArm = armMask(body.rig)
  const isSleeve = (vertex: number): boolean => {
    let weight = 0
    for (let slot = vertex * INFLUENCES; skin && slot < (vertex + 1) * INFLUENCES; slot++) {
      weight += isArm[skin.joints[slot]] * skin.weights[slot]
    }
    return weight > 0.5
  }
  const isLoose = skirtLikeVertices(cloth, legs).map((isSkirt, vertex) =>
    Number(isCape || (isSkirt && !isSleeve(vertex))),
  )
  const loose = [...isLoose.keys()].filter((vertex) => isLoose[vertex])
  const heightOf = (vertex: number): number => positions[vertex * 3 + 2]
  const strands = findStrands(cloth, loose, size)
  const belowHips = (vertices: number[]): number =>
    vertices.filter((vertex) => heightOf(vertex) < legs.hipHeight).length
  const areStrands = strands.length >= FEWEST_STRANDS && belowHips(strands.flat()) > STRAND_SHARE * belowHips(loose)
  const kind = isCape ? 'cape' : areStrands ? 'strands' : 'skirt'
  const lowest = loose.reduce((least, vertex) => Math.min(least, heightOf(vertex)), Infinity)
  const highest = loose.reduce((most, vertex) => Math.max(most, heightOf(vertex)), -Infinity)
  const usual = (isCape ? shoulderHeight : legs.hipHeight) + BUILDS[kind].line * size
  // A short skirt swings from higher up, but never from above the hip joints.
  const raised = Math.max(usual, Math.min(legs.hipHeight, lowest + (SHORTEST_DROP + 0.01) * size))
  const top = Math.min(line ?? raised, highest - 0.04 * size)
  if (!(top - lowest >= SHORTEST_DROP * size)) return undefined
  const carrier = limbs.spine.findLast((node) => jointPosition(world, node)[2] < top - 0.02 * size)
  const anchor = (isCape ? carrier : undefined) ?? legs.hips
  return { kind, legs, line: top, anchor, centre, size, isLoose, strands: kind === 'strands' ? strands : [] }
}

/** The angle round the body: 0 behind it, and ±π in front. */
export function azimuthOf(x: number, y: number, [centreX, centreY]: FreeCloth['centre']): number {
  return Math.atan2(x - centreX, y - centreY)
}

/** The points at which the cloth's edges cross a height, as X and Y. `includes` picks edges by a vertex of theirs. */
export function crossingsAt(
  { positions, indices }: Mesh,
  height: number,
  includes: (vertex: number) => unknown = () => true,
): [number, number][] {
  const points: [number, number][] = []
  for (let corner = 0; corner < indices.length; corner++) {
    const a = indices[corner] * 3
    const b = indices[corner % 3 === 2 ? corner - 2 : corner + 1] * 3
    if (positions[a + 2] < height === positions[b + 2] < height || !includes(a / 3)) continue
    const share = (height - positions[a + 2]) / (positions[b + 2] - positions[a + 2])
    const at = (axis: number): number => positions[a + axis] + (positions[b + axis] - positions[a + axis]) * share
    points.push([at(0), at(1)])
  }
  return points
}

function azimuthsAt(cloth: Mesh, height: number, centre: FreeCloth['centre']): number[] {
  return crossingsAt(cloth, height).map(([x, y]) => azimuthOf(x, y, centre))
}

/** The widest angle that none of the azimuths is in, and the azimuth of its middle. */
export function widestGap(azimuths: number[]): { angle: number; middle: number } {
  const sorted = azimuths.toSorted((a, b) => a - b)
  const gaps = sorted.map((azimuth, index) => (sorted[index + 1] ?? sorted[0] + 2 * Math.PI) - azimuth)
  const angle = gaps.reduce((most, gap) => Math.max(most, gap), 0)
  return { angle, middle: sorted[gaps.indexOf(angle)] + angle / 2 }
}

/** An apron or a backless dress is open behind, and is tied at the waist. */
function isBib(azimuths: number[]): boolean {
  return Math.cos(widestGap(azimuths).middle) > 0.5
}

/** Grows pieces of cloth from the bottom up. A long, narrow piece is a strand, up to where it joins another. */
function findStrands(cloth: Mesh, loose: number[], size: number): number[][] {
  const { positions } = cloth
  const heightOf = (vertex: number): number => positions[vertex * 3 + 2]
  const edges = edgesOf(adjacencyOf(cloth))
  const neighbours = Array.from({ length: positions.length / 3 }, (): number[] => [])
  for (let end = 0; end < edges.length; end++) neighbours[edges[end]].push(edges[end ^ 1])
  interface Piece {
    vertices: number[]
    bottom: number
    isJoined: boolean
    into?: Piece
  }
  const pieceOf = new Map<number, Piece>()
  const current = (piece: Piece): Piece => (piece.into ? current(piece.into) : piece)
  const pieces: Piece[] = []
  for (const vertex of loose.toSorted((a, b) => heightOf(a) - heightOf(b))) {
    const below = neighbours[vertex].flatMap((other) => pieceOf.get(other) ?? [])
    const met = [...new Set(below.map(current))].sort((a, b) => a.bottom - b.bottom)
    const long = met.filter((piece) => heightOf(vertex) - piece.bottom > SHORTEST_DROP * size)
    if (long.length > 1 || met.some((piece) => piece.isJoined)) for (const piece of met) piece.isJoined = true
    if (met.length === 0) pieces.push({ vertices: [], bottom: heightOf(vertex), isJoined: false })
    const piece = met[0] ?? pieces[pieces.length - 1]
    pieceOf.set(vertex, piece)
    if (piece.isJoined) continue
    piece.vertices.push(vertex)
    for (const other of met.slice(1)) {
      for (const own of other.vertices.splice(0)) piece.vertices.push(own)
      other.into = piece
    }
  }
  return pieces
    .map(({ vertices }) => vertices)
    .filter((vertices) => {
      const [x, y, z] = [0, 1, 2].map((axis) => spanOf(vertices.map((vertex) => positions[vertex * 3 + axis])))
      // A strand that curves out over the hip is wider from above than it is across.
      return z > SHORTEST_DROP * size && Math.hypot(x, y) < WIDEST_STRAND * size + 0.2 * z
    })
}

function spanOf(values: number[]): number {
  return values.reduce((a, b) => Math.max(a, b), -Infinity) - values.reduce((a, b) => Math.min(a, b), Infinity)
}
