import { LayerMeter } from '../../engine/measure/penetration/layer-meter'
import type { Body, Garment, Pose } from '../../shared/model'

const LEAST_CM2 = 1

/**
 * A sentence for each pair of garments that pass through each other. A wardrobe does not know which is meant to be
 * on top, as a shirt may be tucked in or not, so the kinder order counts.
 */
export function findClashes(body: Body, pose: Pose, garments: Garment[], names: string[]): string[] {
  if (garments.length < 2) return []
  const last = garments.length - 1
  const inOrder = new LayerMeter(body, garments).measure(pose).filter(({ area }) => area * 1e4 > LEAST_CM2)
  const reversed = inOrder.length > 0 ? new LayerMeter(body, garments.toReversed()).measure(pose) : []
  return inOrder.flatMap(({ inner, outer, area }) => {
    const other = reversed.find((crossing) => crossing.inner === last - outer && crossing.outer === last - inner)
    const cm2 = Math.min(area, other?.area ?? 0) * 1e4
    return cm2 > LEAST_CM2
      ? `${names[inner]} and ${names[outer]} pass through each other over ${Math.round(cm2)} cm².`
      : []
  })
}
