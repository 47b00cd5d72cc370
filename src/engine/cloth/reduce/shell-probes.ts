import { agreement, type Facts } from './facts'
import { type Crossing, crossingsAlong } from './ray-grid'

/** Every direction is within this cosine of one of the three axes. */
const SQUARE_ON = 0.55
const BACK_TO_BACK = -0.85
const THICKEST = 0.01
/** Pleats in thin cloth put two layers in three back to back at most. */
const THICK_SHARE = 0.72
/** Smaller pieces, in square metres, are buttons and the like: solid things, not cloth. */
const SMALLEST_PIECE = 0.002
const LAYER_GAP = 0.005
/** Fewer rays than this share meet only the odd tight wrinkle. */
const CLOSE_SHARE = 0.01
const FACES_PER_PROBE = 16
const FEWEST_PROBES = 600
const MOST_PROBES = 6000

/** One place on the cloth. Where the cloth is thick, `twin` is the face of its other shell. */
export interface Probe {
  face: number
  twin: number
  gap: number
  /** 1 if `face` is in view from outside and `twin` is not, -1 for the reverse, otherwise 0. */
  exposure: number
  /** Whether another layer of the cloth lies right beyond it. */
  isLayered: boolean
}

/** For each axis, the crossings of each ray along it. */
export type Rays = Crossing[][][]

export function shootRays(facts: Facts): Rays {
  const wanted = Math.min(MOST_PROBES, Math.max(FEWEST_PROBES, facts.areas.length / FACES_PER_PROBE))
  return [0, 1, 2].map((axis) => crossingsAlong(facts, axis, Math.sqrt(facts.area / wanted)))
}

/** Whether cloth lies flat on other cloth. A ray that grazes a curve crosses it twice too, but not square on. */
export function hasCloseLayers({ normals }: Facts, rays: Rays): boolean {
  const isClose = (ray: Crossing[], axis: number): boolean =>
    ray.some(
      ({ face, depth }, i) => ray[i + 1]?.depth - depth < LAYER_GAP && Math.abs(normals[face * 3 + axis]) > SQUARE_ON,
    )
  const close = rays.flatMap((ofAxis, axis) => ofAxis.filter((ray) => isClose(ray, axis)))
  return close.length > rays.flat().length * CLOSE_SHARE
}

/** Probes spread over the thick pieces of a mesh; none if it is all one layer. */
export function probeShells(facts: Facts, rays: Rays): Probe[] {
  // A mesh may be wound inside out, so the cloth may lie on either side of its faces.
  const [outward, inward] = [1, -1].map((winding) =>
    onThickPieces(
      facts,
      rays.flatMap((ofAxis, axis) => ofAxis.flatMap((ray) => probesOfRay(facts.normals, ray, axis, winding))),
    ),
  )
  return countPairs(outward) >= countPairs(inward) ? outward : inward
}

const countPairs = (probes: Probe[]): number => probes.filter((probe) => probe.twin >= 0).length

function probesOfRay(normals: Float32Array, ray: Crossing[], axis: number, winding: number): Probe[] {
  const probes: Probe[] = []
  for (let i = 0; i < ray.length; i++) {
    const { face, depth } = ray[i]
    const facing = -normals[face * 3 + axis] * winding
    if (Math.abs(facing) < SQUARE_ON) continue
    const next = ray[i + 1]
    const gap = next && facing > 0 ? (next.depth - depth) * facing : Infinity
    if (gap > THICKEST || agreement(normals, face, next.face) > BACK_TO_BACK) {
      probes.push({ face, twin: -1, gap: 0, exposure: 0, isLayered: false })
      continue
    }
    // From above or below one looks into a garment, so those rays do not tell its outside.
    const exposure = axis === 2 ? 0 : Number(i === 0) - Number(i + 2 === ray.length)
    probes.push({ face, twin: next.face, gap, exposure, isLayered: ray[i + 2]?.depth - next.depth < LAYER_GAP })
    i++
  }
  return probes
}

function onThickPieces({ indices, pieceOfVertex, pieceAreas }: Facts, probes: Probe[]): Probe[] {
  const pieceOf = (face: number): number => pieceOfVertex[indices[face * 3]]
  const surplus = new Float32Array(pieceAreas.length)
  for (const { face, twin } of probes) {
    surplus[pieceOf(face)] += twin < 0 ? -THICK_SHARE : 1 - THICK_SHARE
    if (twin >= 0) surplus[pieceOf(twin)] += 1 - THICK_SHARE
  }
  const isThick = (face: number): boolean => surplus[pieceOf(face)] > 0 && pieceAreas[pieceOf(face)] >= SMALLEST_PIECE
  return probes.filter(({ face, twin }) => isThick(face) && (twin < 0 || isThick(twin)))
}
