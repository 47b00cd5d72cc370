import { Bvh } from '../../core/geometry/bvh'
import { interpolate, SurfacePoint } from '../../core/geometry/triangle'
import type { CutPattern } from './cut'

/** Flat panels overlap in their own coordinates, so the search stacks them this far apart. */
const PANEL_GAP = 1

/** Where each point of a finer cut lies on the draped coarse one. */
export function refinedPositions(coarse: CutPattern, draped: Float64Array, fine: CutPattern): Float64Array {
  const { flat, pointPanels, indices } = coarse
  const stacked = new Float32Array(pointPanels.length * 3)
  pointPanels.forEach((panel, point) => {
    stacked.set([flat[point * 2], flat[point * 2 + 1], panel * PANEL_GAP], point * 3)
  })
  const bvh = new Bvh({ positions: stacked, indices })
  const known = Float32Array.from(draped)
  const hit = new SurfacePoint()
  const positions = new Float64Array(fine.pointPanels.length * 3)
  fine.pointPanels.forEach((panel, point) => {
    bvh.closest(fine.flat[point * 2], fine.flat[point * 2 + 1], panel * PANEL_GAP, Infinity, hit)
    for (let axis = 0; axis < 3; axis++)
      positions[point * 3 + axis] = interpolate(known, indices, hit.face, hit.u, hit.v, axis)
  })
  return positions
}
