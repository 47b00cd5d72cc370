/** Poses as points whose distances are a driver's, for choosing the poses to train on and the driver's keys. */
import type { DriverInput } from '../../../shared/driver'
import type { Rig } from '../../../shared/model'
import { inputDirections } from '../../core/geometry/drive'

/** The inputs' directions in a row, each scaled by the root of its weight. `world` is the pose's `worldMatrices`. */
export function posePoint(inputs: DriverInput[], rig: Rig, world: Float64Array): Float32Array {
  const point = new Float32Array(inputs.length * 3)
  for (const [input, direction] of (inputDirections(inputs, rig, world) ?? []).entries())
    for (let axis = 0; axis < 3; axis++) point[input * 3 + axis] = direction[axis] * Math.sqrt(inputs[input].weight)
  return point
}

export function squaredGap(a: Float32Array, b: Float32Array): number {
  let sum = 0
  for (let i = 0; i < a.length; i++) sum += (a[i] - b[i]) * (a[i] - b[i])
  return sum
}

/**
 * Chooses up to `count` indices: 0, then each time that of the point farthest from those before it, until none is
 * `least` away. `nearest` has, for each point, a chosen one that is within `least` of it or else the nearest.
 */
export function farthestFirst(
  points: Float32Array[],
  count: number,
  least: number,
): { chosen: number[]; nearest: Uint32Array } {
  const gaps = new Float64Array(points.length).fill(Infinity)
  const nearest = new Uint32Array(points.length)
  const chosen: number[] = []
  for (let next = 0; chosen.length < count && gaps[next] > least * least; ) {
    const newest = next
    chosen.push(newest)
    gaps[newest] = 0
    nearest[newest] = newest
    for (let index = 0; index < points.length; index++) {
      if (gaps[index] <= least * least) continue
      const gap = squaredGap(points[index], points[newest])
      if (gap < gaps[index]) {
        gaps[index] = gap
        nearest[index] = newest
      }
      if (gaps[index] > gaps[next]) next = index
    }
  }
  return { chosen, nearest }
}

/** Weighted k-means from a farthest-first start. The first centre stays on the first point. */
export function clusterCentres(points: Float32Array[], weights: number[], count: number): Float32Array[] {
  const centres = farthestFirst(points, count, 0.05).chosen.map((index) => points[index].slice())
  for (let pass = 0; pass < 8; pass++) {
    const sums = centres.map((centre) => new Float32Array(centre.length))
    const totals = centres.map(() => 0)
    for (const [index, point] of points.entries()) {
      let nearest = 0
      for (let centre = 0, least = Infinity; centre < centres.length; centre++) {
        const gap = squaredGap(centres[centre], point)
        if (gap < least) nearest = centre
        least = Math.min(least, gap)
      }
      totals[nearest] += weights[index]
      for (let i = 0; i < point.length; i++) sums[nearest][i] += weights[index] * point[i]
    }
    for (let centre = 1; centre < centres.length; centre++)
      if (totals[centre] > 0) centres[centre] = sums[centre].map((sum) => sum / totals[centre])
  }
  return centres
}
