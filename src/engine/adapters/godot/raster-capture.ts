/** Draws a set's exported GLBs with our own rasteriser, for the verify stage where Godot cannot be used. */
import { NOT_IN_ENGINE } from '../../../shared/game'
import { encodePng } from '../../core/image/image'
import { readSkinnedGarment } from '../../io/gltf/read-skinned'
import type { StepContext } from '../../project/work/step-context'
import type { CapturePlan } from './capture-plan'
import { drawOutfit } from './draw-outfit'
import type { Neighbour } from './neighbours'
import { judgeFrames, planShoot } from './own-capture'
import type { Captured } from './script-capture'

export async function captureWithRasteriser(
  context: StepContext,
  plan: CapturePlan,
  members: Neighbour[],
): Promise<Captured> {
  const shoot = await planShoot(context, plan, members)
  const garments = await Promise.all(shoot.garments.map((path) => readSkinnedGarment(path, shoot.body)))
  const captured = await judgeFrames(context, plan, shoot, async ({ pose }) =>
    encodePng(await drawOutfit(shoot.body, garments, pose)),
  )
  return { ...captured, caveats: [NOT_IN_ENGINE, ...captured.caveats] }
}
