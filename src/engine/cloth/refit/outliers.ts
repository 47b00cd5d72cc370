import { gather } from '../../core/geometry/cloth'
import { countUpTo } from '../../core/geometry/join'
import { boundsOf } from '../../core/geometry/mesh'
import type { OrientedPoints } from './outer-points'

/** A pair of gloves is far apart too, but neither of them is this small a share of the cloth. */
const LARGEST_SHARE = 0.3
/** The gap that sets a piece apart, as a share of the longest side of the rest. */
const GAP = 0.5

/** Leaves out pieces that lie far from the garment, such as panels that were never arranged. They would skew its size. */
export function withoutOutliers({ points, normals }: OrientedPoints): OrientedPoints {
  const count = points.length / 3
  for (let axis = 0; axis < 3; axis++) {
    const at = (index: number): number => points[index * 3 + axis]
    const order = countUpTo(count).sort((a, b) => at(a) - at(b))
    const span = at(order[count - 1]) - at(order[0])
    for (let cut = 1; cut < count; cut++) {
      const gap = at(order[cut]) - at(order[cut - 1])
      if (gap < span / 20 || Math.min(cut, count - cut) > LARGEST_SHARE * count) continue
      const kept = (cut < count / 2 ? order.slice(cut) : order.slice(0, cut)).sort()
      const rest = { points: gather(points, 3, kept), normals: gather(normals, 3, kept) }
      const { min, max } = boundsOf(rest.points)
      if (gap > GAP * Math.max(...max.map((high, i) => high - min[i]))) return withoutOutliers(rest)
    }
  }
  return { points, normals }
}
