/**
 * Parts are reduced one by one, so a seam between two would open. It is therefore thinned first, on both sides at
 * once, and what is left of it is locked.
 */
import { MeshoptSimplifier } from 'meshoptimizer/simplifier'
import type { Cloth } from '../../../shared/model'
import { sumOf } from '../../core/geometry/area-sample'
import { compactCloth, compactIndices, concat, gather, wedgeVertices } from '../../core/geometry/cloth'
import { nextCorner } from '../../core/geometry/edge-links'
import { joinMeshes } from '../../core/geometry/join'
import { faceAreas } from '../../core/geometry/mesh'
import { distanceBetween } from '../../core/geometry/topology'
import { joinCloths } from '../../io/gltf/assemble'

/** The most that thinning may cost, in metres, by the simplifier's measure. */
const SEAM_ERROR = 0.005

export interface SewnPart {
  cloth: Cloth
  /** The index that each vertex had. */
  vertices: Uint32Array
  /** 1 for each vertex that another part shares. */
  isLocked: Uint8Array
}

/** Nothing, if no two parts touch. A seam with a part that is within its budget stays as it is. */
export async function thinSeams(cloths: Cloth[], budgets: number[]): Promise<SewnPart[] | undefined> {
  const shared = sharedVertices(cloths, budgets)
  if (!shared.some((states) => states.some((state) => state !== OWN))) return undefined
  await MeshoptSimplifier.ready
  const all = joinCloths(cloths)
  const vertexOf = wedgeVertices(all)
  const states = concat(shared)

  const { band, rest } = splitAtSeams(all, states)
  const surplus = cloths.reduce((sum, cloth, part) => sum + surplusEdges(cloth, shared[part], budgets[part]), 0)
  const thinned = thinBand(all, band, gather(states, 1, vertexOf), surplus)

  const materialOf = new Uint16Array(vertexOf.length)
  for (let corner = 0; corner < all.wedges.length; corner++) {
    materialOf[all.wedges[corner]] = all.faceMaterials[(corner / 3) | 0]
  }
  let firstVertex = 0
  return cloths.map(({ positions }) => {
    const start = firstVertex
    firstVertex += positions.length / 3
    const isOwn = (wedge: number): boolean => vertexOf[wedge] >= start && vertexOf[wedge] < firstVertex
    const wedges = concat([rest.filter(isOwn), thinned.filter(isOwn)])
    const faceMaterials = new Uint16Array(wedges.length / 3).map((_, face) => materialOf[wedges[face * 3]])
    const { cloth, vertices } = compactCloth({ ...all, indices: gather(vertexOf, 1, wedges), wedges, faceMaterials })
    const isLocked = gather(states, 1, vertices).map((state) => +(state !== OWN))
    return { cloth, vertices: vertices.map((vertex) => vertex - start), isLocked }
  })
}

const OWN = 0
const SHARED = 1
const FIXED = 2

function sharedVertices(cloths: Cloth[], budgets: number[]): Uint8Array[] {
  if (cloths.length < 2) return []
  const { vertices, partOfVertex } = joinMeshes(cloths)
  const isFixed = cloths.map((cloth, part) => cloth.indices.length / 3 <= budgets[part])
  const states = new Uint8Array(partOfVertex.length)
  vertices.forEach((own, part) => {
    for (const vertex of own) {
      const first = partOfVertex[vertex]
      if (first !== part && states[vertex] !== FIXED) states[vertex] = isFixed[part] || isFixed[first] ? FIXED : SHARED
    }
  })
  return vertices.map((own) => gather(states, 1, own))
}

/** The wedges of the faces that touch a seam that may be thinned, and of all other faces. */
function splitAtSeams({ indices, wedges }: Cloth, states: Uint8Array): Record<'band' | 'rest', Uint32Array> {
  const isInBand = new Uint8Array(indices.length / 3)
  for (let corner = 0; corner < indices.length; corner++) {
    if (states[indices[corner]] === SHARED) isInBand[(corner / 3) | 0] = 1
  }
  return {
    band: wedges.filter((_, corner) => isInBand[(corner / 3) | 0] === 1),
    rest: wedges.filter((_, corner) => isInBand[(corner / 3) | 0] === 0),
  }
}

/** How many of a part's seam edges must go for the rest to be as long as its reduced faces are wide. Each takes a face. */
function surplusEdges(cloth: Cloth, states: Uint8Array, budget: number): number {
  const { positions, indices } = cloth
  const width = Math.sqrt(sumOf(faceAreas(cloth), 0, indices.length / 3) / budget)
  let surplus = 0
  for (let corner = 0; corner < indices.length; corner++) {
    const from = indices[corner]
    const to = indices[nextCorner(corner)]
    if (states[from] === SHARED && states[to] === SHARED)
      surplus += Math.max(0, 1 - distanceBetween(positions, from, to) / width)
  }
  return surplus
}

function thinBand(all: Cloth, band: Uint32Array, wedgeStates: Uint8Array, surplus: number): Uint32Array {
  if (band.length === 0) return band
  const { indices, kept } = compactIndices(band, wedgeStates.length)
  const points = gather(all.positions, 3, gather(wedgeVertices(all), 1, kept))
  const locks = gather(wedgeStates, 1, kept).map((state) => +(state !== SHARED))
  const target = Math.max(0, band.length - 3 * Math.floor(surplus))
  const [thinned] = MeshoptSimplifier.simplifyWithAttributes(
    indices,
    points,
    3,
    new Float32Array(),
    0,
    [],
    locks,
    target,
    SEAM_ERROR,
    ['ErrorAbsolute', 'RegularizeLight'],
  )
  return gather(kept, 1, thinned)
}
