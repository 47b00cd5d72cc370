/** Works out which parts of a costume are worn over which, from how they lie in the source. */
import type { Mesh } from '../../../shared/model'
import { sampleByArea } from '../../core/geometry/area-sample'
import { Bvh } from '../../core/geometry/bvh'
import { awayFromSkin } from '../../core/geometry/clearance-scan'
import { faceAreas, pointAt } from '../../core/geometry/mesh'
import { solidOf } from '../../core/geometry/solid'
import { LAYER_REACH } from '../fit/inner-clearance'

const SAMPLES = 1000
/** A part is over another if it covers this many square metres of it, and this many times as much as the reverse. */
const LEAST_COVER = 0.005
const CLEAR_LEAD = 2

/** A `layer` for each part, which is placed on the body: one more than the highest that it covers, or 0. */
export function guessLayers(parts: Mesh[], body: Mesh): number[] {
  if (parts.length < 2) return parts.map(() => 0)
  const trees = parts.map((part) => new Bvh(part))
  const covered = parts.map((part, own) => coveredAreas(part, trees.toSpliced(own, 1), body).toSpliced(own, 0, 0))
  const isOver = (outer: number, inner: number): boolean =>
    covered[inner][outer] > Math.max(LEAST_COVER, CLEAR_LEAD * covered[outer][inner])
  const layerOf = (part: number, above: number[]): number => {
    const under = [...parts.keys()].filter((inner) => isOver(part, inner) && !above.includes(inner))
    return Math.max(0, ...under.map((inner) => 1 + layerOf(inner, [...above, part])))
  }
  return parts.map((_, part) => layerOf(part, []))
}

/** For each of `others`, how much of the part has it straight above, as seen from the skin. */
function coveredAreas(part: Mesh, others: Bvh[], body: Mesh): number[] {
  const areas = faceAreas(part)
  const { points, faces } = sampleByArea(part, areas, SAMPLES)
  const each = areas.reduce((sum, area) => sum + area, 0) / faces.length
  const [skin, away] = [solidOf(body), new Float64Array(3)]
  const covered = others.map(() => 0)
  for (const sample of faces.keys()) {
    const point = pointAt(points, sample)
    awayFromSkin(skin, ...point, skin.distanceToOutside(...point), away)
    for (const [index, other] of others.entries())
      if (other.blocks(...point, away[0], away[1], away[2], LAYER_REACH)) covered[index] += each
  }
  return covered
}
