/** What is wrong with garments in the pose that they are drawn in. */
import { clothOf } from '../../engine/core/geometry/dressed'
import { contactFigures, FrameMeter } from '../../engine/measure/penetration/frame-meter'
import { LayerMeter } from '../../engine/measure/penetration/layer-meter'
import { PosedScene } from '../../engine/measure/penetration/posed-scene'
import type { Body, Garment, Pose } from '../../shared/model'
import { bodyPartName } from '../../shared/plain-names'

const LEAST_CM2 = 1
const DEPTH_MM = 1

/** A sentence for each garment that the body shows through. Skin that another garment hides does not count. */
export function findPokes(body: Body, pose: Pose, garments: Garment[], names: string[]): string[] {
  const garmentOfPart = garments.flatMap((garment, index) => clothOf([garment]).map(() => index))
  if (garmentOfPart.length === 0) return []
  const scene = new PosedScene(body, clothOf(garments))
  scene.setPose(pose)
  const parts = new FrameMeter(scene, DEPTH_MM).measure().parts.map((tally) => contactFigures(tally, body.rig.names))
  return names.flatMap((name, index) => {
    const own = parts.filter((_, part) => garmentOfPart[part] === index).sort((a, b) => b.poke_cm2 - a.poke_cm2)
    const cm2 = own.reduce((sum, { poke_cm2 }) => sum + poke_cm2, 0)
    return cm2 > LEAST_CM2
      ? `${bodyPartName(own[0].bones[0]).replace('the', 'The')} shows through ${name} over ${Math.round(cm2)} cm².`
      : []
  })
}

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
