import type { Charted } from './uv-charts'

/** How freely faces may be laid across seams, from least to most. */
export const SEAM_RULES = ['keep', 'cross scraps', 'cross UVs', 'cross all'] as const
export type SeamRule = (typeof SEAM_RULES)[number]

/** meshoptimizer's flags for a vertex that may not move, and for one that may only move along its seam. */
const LOCKED = 1
const PROTECTED = 2

/** A flag for each wedge. A chart under `scrapArea` is a scrap: too small for faces of its own. */
export function seamLocks(cloth: Charted, rule: SeamRule, scrapArea: number, isLocked?: Uint8Array): Uint8Array {
  const { vertexOfWedge, chartOfWedge, chartAreas, faceOfWedge, faceMaterials } = cloth
  const ofVertex = isLocked?.slice() ?? new Uint8Array(cloth.positions.length / 3)
  const firsts = new Int32Array(ofVertex.length).fill(-1)
  const protects = rule === 'cross scraps' || rule === 'cross UVs'
  for (let wedge = 0; protects && wedge < vertexOfWedge.length; wedge++) {
    if (chartOfWedge[wedge] < 0 || chartAreas[chartOfWedge[wedge]] < scrapArea) continue
    const vertex = vertexOfWedge[wedge]
    if (firsts[vertex] < 0) firsts[vertex] = wedge
    else if (
      rule === 'cross scraps' ||
      faceMaterials[faceOfWedge[wedge]] !== faceMaterials[faceOfWedge[firsts[vertex]]]
    ) {
      ofVertex[vertex] ||= PROTECTED
    }
  }
  const locks = new Uint8Array(vertexOfWedge.length)
  for (let wedge = 0; wedge < locks.length; wedge++)
    locks[wedge] = ofVertex[vertexOfWedge[wedge]] & (LOCKED | PROTECTED)
  return locks
}
