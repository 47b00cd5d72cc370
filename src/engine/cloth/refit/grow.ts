/** Lets a garment out, or takes it in, by fields far wider than its folds, so that those and its thickness stay. */
import type { Mesh } from '../../../shared/model'
import { awayFromSkin } from '../../core/geometry/clearance-scan'
import { solidOf } from '../../core/geometry/solid'
import { spreadPushes } from '../fit/spread-pushes'

/** Points of the cloth, and the range of distances from the skin that each should end in. */
export interface Gaps {
  points: Float32Array
  least: Float32Array
  most: Float32Array
}

/** Lattice cells in metres. Many part steps on lattices that never line up leave no trace of any one of them. */
const WIDEST_CELL = 0.13
const FINEST_CELL = 0.03
const STEPS = 24
const STEP_SHARE = 0.5
const TOLERANCE = 0.0005

export function grow(positions: Float32Array, { points, least, most }: Gaps, body: Mesh, size: number): Float32Array {
  const solid = solidOf(body)
  const all = new Float32Array(points.length + positions.length)
  all.set(points)
  all.set(positions, points.length)
  const isMovable = new Uint8Array(all.length / 3).fill(1)
  const pushes = new Float32Array(points.length)
  const away = new Float64Array(3)
  for (let step = 0; step < STEPS; step++) {
    const pushed: number[] = []
    for (let index = 0; index < least.length; index++) {
      const [x, y, z] = [all[index * 3], all[index * 3 + 1], all[index * 3 + 2]]
      const gap = solid.distanceToOutside(x, y, z, most[index] < Infinity ? Infinity : least[index])
      const wanted = Math.min(most[index], Math.max(least[index], gap))
      if (Math.abs(wanted - gap) < TOLERANCE) continue
      awayFromSkin(solid, x, y, z, gap, away)
      for (let axis = 0; axis < 3; axis++) pushes[index * 3 + axis] = away[axis] * (wanted - gap) * STEP_SHARE
      pushed.push(index)
    }
    if (pushed.length === 0) break
    const cell = size * WIDEST_CELL * (FINEST_CELL / WIDEST_CELL) ** (step / (STEPS - 1))
    spreadPushes(all, pushes, pushed, cell, isMovable)
  }
  return all.slice(points.length)
}
