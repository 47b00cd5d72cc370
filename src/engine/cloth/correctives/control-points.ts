/**
 * Shapes are solved at a few hundred control points and interpolated, as in Sumner, Schmid and Pauly, "Embedded
 * Deformation" (2007). A shape then cannot crease the cloth, and pleats and layers move together.
 */
import { INFLUENCES } from '../../../shared/model'
import { faceAreas } from '../../core/geometry/mesh'
import { adjacencyOf, distanceBetween, edgesOf } from '../../core/geometry/topology'
import type { WornCloth } from '../contact/worn-cloth'

/** Row `i` has `columns` and `values` from `starts[i]` up to `starts[i + 1]`. */
export interface SparseRows {
  starts: Uint32Array
  columns: Uint32Array
  values: Float32Array
}

export interface ControlPoints {
  /** The cloth's vertex at each point. */
  vertices: Uint32Array
  isHem: Uint8Array
  isLocked: Uint8Array
  /** For each vertex, its share of each point's offset, largest first. A locked vertex has none. */
  shares: SparseRows
  /** The most points that any vertex has a share of. */
  mostShares: number
  /** For each point, its neighbours and how strongly it should move like them. */
  links: SparseRows
}

/** Points are at least this many metres apart, and farther on a garment that would have more than `MOST_POINTS`. */
const SPACING = 0.03
const MOST_POINTS = 1000
/** A point moves the cloth within this many spacings. */
const SUPPORT = 2.2
/** This is taken off every share before they are scaled to sum to one, which spares the solver many tiny ones. */
const LEAST_SHARE = 0.03
/** Cloth that faces the opposite way, or follows other bones, counts as this many spacings farther off. */
const OPPOSITE = 1.2
const OTHER_BONES = 2
/** Links weaker than this share of a point's strongest are left out. */
const LEAST_LINK = 0.1

export function placeControlPoints(cloth: WornCloth, isLocked: Uint8Array): ControlPoints {
  const { mesh } = cloth
  const area = faceAreas(mesh).reduce((sum, face) => sum + face, 0)
  const spacing = Math.max(SPACING, Math.sqrt(area / MOST_POINTS / 1.5))
  const gap = gapMeter(cloth, spacing)
  const hems = new Set(edgesOf(adjacencyOf(mesh), true))
  const vertices: number[] = []
  for (const vertex of [...hems, ...isLocked.keys()])
    if (vertices.findLast((other) => gap(vertex, other) < 1) === undefined) vertices.push(vertex)

  const overlaps = vertices.map(() => new Map<number, number>())
  const shares = Array.from(isLocked, (locked, vertex) => {
    const row: [number, number][] = []
    for (let point = 0; point < vertices.length; point++) {
      const distance = gap(vertex, vertices[point]) / SUPPORT
      const share = Math.max(0, 1 - distance * distance) ** 3 - LEAST_SHARE
      if (share > 0) row.push([point, share])
    }
    const total = row.reduce((sum, [, share]) => sum + share, 0)
    for (const entry of row) entry[1] /= total
    for (const [point, share] of row)
      for (const [other, otherShare] of row)
        if (other !== point) overlaps[point].set(other, (overlaps[point].get(other) ?? 0) + share * otherShare)
    return locked ? [] : row.sort((a, b) => b[1] - a[1])
  })
  const strongest = overlaps.map((row) => Math.max(...row.values()))
  const links = overlaps.map((row, point) =>
    [...row]
      .map(([other, overlap]): [number, number] => [other, overlap / Math.sqrt(strongest[point] * strongest[other])])
      .filter(([, strength]) => strength >= LEAST_LINK),
  )
  return {
    vertices: Uint32Array.from(vertices),
    isHem: Uint8Array.from(vertices, (vertex) => +hems.has(vertex)),
    isLocked: Uint8Array.from(vertices, (vertex) => isLocked[vertex]),
    shares: packRows(shares),
    mostShares: shares.reduce((most, row) => Math.max(most, row.length), 0),
    links: packRows(links),
  }
}

/** Writes each vertex's offset, given each control point's. */
export function spreadOffsets(
  { starts, columns, values }: SparseRows,
  offsets: Float32Array,
  target: Float32Array,
): Float32Array {
  for (let vertex = 0; vertex + 1 < starts.length; vertex++) {
    let x = 0
    let y = 0
    let z = 0
    for (let i = starts[vertex], end = starts[vertex + 1]; i < end; i++) {
      const at = columns[i] * 3
      x += values[i] * offsets[at]
      y += values[i] * offsets[at + 1]
      z += values[i] * offsets[at + 2]
    }
    target[vertex * 3] = x
    target[vertex * 3 + 1] = y
    target[vertex * 3 + 2] = z
  }
  return target
}

/** Gives the distance between two vertices in spacings, or Infinity beyond a point's support. */
function gapMeter(
  { mesh: { positions, skin }, outward }: WornCloth,
  spacing: number,
): (a: number, b: number) => number {
  const reach = SUPPORT * spacing
  return (a, b) => {
    if (Math.abs(positions[a * 3 + 2] - positions[b * 3 + 2]) > reach) return Infinity
    const distance = distanceBetween(positions, a, b)
    if (distance > reach) return Infinity
    let shared = 0
    for (let i = a * INFLUENCES; i < (a + 1) * INFLUENCES; i++)
      for (let j = b * INFLUENCES; j < (b + 1) * INFLUENCES; j++)
        if (skin.joints[i] === skin.joints[j]) shared += Math.min(skin.weights[i], skin.weights[j])
    return Math.hypot(
      distance / spacing,
      OPPOSITE * (distanceBetween(outward, a, b) / 2) ** 3,
      OTHER_BONES * (1 - shared) ** 3,
    )
  }
}

function packRows(rows: [number, number][][]): SparseRows {
  const starts = new Uint32Array(rows.length + 1)
  for (const [index, row] of rows.entries()) starts[index + 1] = starts[index] + row.length
  const entries = rows.flat()
  return {
    starts,
    columns: Uint32Array.from(entries, ([column]) => column),
    values: Float32Array.from(entries, ([, value]) => value),
  }
}
