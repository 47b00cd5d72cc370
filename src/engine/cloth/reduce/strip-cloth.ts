import type { Cloth } from '../../../shared/model'
import { gather } from '../../core/geometry/cloth'
import { nextCorner } from '../../core/geometry/edge-links'
import { countUpTo } from '../../core/geometry/join'
import { distanceBetween } from '../../core/geometry/topology'
import { weldPositions } from '../../core/geometry/weld'

/** Panels of thick cloth meet at their side walls. Without the walls they are up to this many thicknesses apart. */
const SLIT_THICKNESSES = 1.5
const WIDEST_SLIT = 0.001

/**
 * The cloth without the faces that have a group. What is left of the side walls is flattened, and the slits between
 * panels are sewn up. Vertices and wedges keep their numbers, so some go unused.
 */
export function stripCloth(cloth: Cloth, groups: Int32Array, thickness: number, isLocked?: Uint8Array): Cloth {
  const slit = Math.min(WIDEST_SLIT, thickness * SLIT_THICKNESSES)
  const isOnCut = findCuts(cloth, groups, isLocked)
  const vertices = sewCuts(cloth.positions, isOnCut, slit)
  const wedges = countUpTo(cloth.uvs.length / 2)
  flattenWalls(cloth, groups, slit, { vertices, wedges }, isLocked)
  for (const merged of [vertices, wedges]) for (let i = 0; i < merged.length; i++) merged[i] = mergedInto(merged, i)
  const faces = soundFaces(cloth.indices, groups, vertices)
  return {
    ...cloth,
    indices: gather(vertices, 1, gather(cloth.indices, 3, faces)),
    wedges: gather(wedges, 1, gather(cloth.wedges, 3, faces)),
    faceMaterials: gather(cloth.faceMaterials, 1, faces),
  }
}

const KEPT = 1
const DROPPED = 2

/** Marks the vertices between a face that stays and one that goes. */
function findCuts({ positions, indices }: Cloth, groups: Int32Array, isLocked?: Uint8Array): Uint8Array {
  const uses = new Uint8Array(positions.length / 3)
  for (let corner = 0; corner < indices.length; corner++) {
    uses[indices[corner]] |= groups[(corner / 3) | 0] < 0 ? KEPT : DROPPED
  }
  for (let vertex = 0; vertex < uses.length; vertex++) {
    uses[vertex] = +(uses[vertex] === (KEPT | DROPPED) && !isLocked?.[vertex])
  }
  return uses
}

/** The vertex that each one becomes, when those along the cuts are welded. */
function sewCuts(positions: Float32Array, isOnCut: Uint8Array, slit: number): Uint32Array {
  const cut: number[] = []
  for (let vertex = isOnCut.indexOf(1); vertex >= 0; vertex = isOnCut.indexOf(1, vertex + 1)) cut.push(vertex)
  const sewn = countUpTo(isOnCut.length)
  const firsts: number[] = []
  weldPositions(gather(positions, 3, cut), slit).remap.forEach((welded, i) => {
    firsts[welded] ??= cut[i]
    sewn[cut[i]] = firsts[welded]
  })
  return sewn
}

/** Collapses the short edges of side walls. A wall left standing makes three faces meet, which no simplifier will move. */
function flattenWalls(
  cloth: Cloth,
  groups: Int32Array,
  slit: number,
  { vertices, wedges }: Record<'vertices' | 'wedges', Uint32Array>,
  isLocked?: Uint8Array,
): void {
  const { positions, indices } = cloth
  for (let corner = 0; corner < indices.length; corner++) {
    if (groups[(corner / 3) | 0] >= 0) continue
    const next = nextCorner(corner)
    const from = mergedInto(vertices, indices[corner])
    const to = mergedInto(vertices, indices[next])
    if (distanceBetween(positions, from, to) > slit || isLocked?.[from] || isLocked?.[to]) continue
    const [stays, goes] = from < to ? [corner, next] : [next, corner]
    vertices[Math.max(from, to)] = Math.min(from, to)
    wedges[mergedInto(wedges, cloth.wedges[goes])] = mergedInto(wedges, cloth.wedges[stays])
  }
}

function mergedInto(merged: Uint32Array, start: number): number {
  let index = start
  while (merged[index] !== index) index = merged[index]
  return index
}

/** The faces without a group that still have three corners, and one of each that now lie on the same three. */
function soundFaces(indices: Uint32Array, groups: Int32Array, vertices: Uint32Array): Uint32Array {
  const faces = new Uint32Array(groups.length)
  // Faces are chained by their lowest vertex; the highest and the sum tell them apart.
  const latest = new Int32Array(vertices.length).fill(-1)
  const entries = new Int32Array(indices.length)
  let count = 0
  for (let face = 0; face < groups.length; face++) {
    if (groups[face] >= 0) continue
    const a = vertices[indices[face * 3]]
    const b = vertices[indices[face * 3 + 1]]
    const c = vertices[indices[face * 3 + 2]]
    if (a === b || b === c || a === c) continue
    const lowest = Math.min(a, b, c)
    const highest = Math.max(a, b, c)
    let twin = latest[lowest]
    while (twin >= 0 && (entries[twin + 1] !== highest || entries[twin + 2] !== a + b + c)) twin = entries[twin]
    if (twin >= 0) continue
    entries[count * 3] = latest[lowest]
    entries[count * 3 + 1] = highest
    entries[count * 3 + 2] = a + b + c
    latest[lowest] = count * 3
    faces[count++] = face
  }
  return faces.subarray(0, count)
}
