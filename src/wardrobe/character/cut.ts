import { clothOf } from '../../engine/core/geometry/dressed'
import { boundsOf, mergeMeshes, pointAt } from '../../engine/core/geometry/mesh'
import { solidOf } from '../../engine/core/geometry/solid'
import type { Body, Garment } from '../../shared/model'
import type { GarmentCut } from '../../shared/wardrobe/records'

const SAMPLED_VERTICES = 400

/** Measures a garment on the body at rest. One that has no cloth, such as a buckle, has no cut. */
export function cutOf(body: Body, garment: Garment): GarmentCut | undefined {
  const { positions } = mergeMeshes(clothOf([garment]).map(({ mesh }) => mesh))
  const count = positions.length / 3
  if (count === 0) return undefined
  const { bvh, hit } = solidOf(body.mesh)
  let sum = 0
  for (let sample = 0; sample < SAMPLED_VERTICES; sample++) {
    bvh.closest(...pointAt(positions, Math.floor((sample * count) / SAMPLED_VERTICES)), Infinity, hit)
    sum += hit.distance
  }
  const { min, max } = boundsOf(positions)
  const millimetres = (metres: number): number => Math.round(metres * 1000)
  return {
    top: millimetres(max[2]) / 1000,
    hem: millimetres(min[2]) / 1000,
    ease_mm: millimetres(sum / SAMPLED_VERTICES),
  }
}
