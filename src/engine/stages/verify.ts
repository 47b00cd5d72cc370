import type { Stage } from '../pipeline/step'
import { SCRIPTS } from '../tools/game/project'
import { requireVerifier } from '../tools/game/verify-outfit'

/** Sees that the set can be captured. G6 captures it, and judges the frames. */
export const run: Stage = async (context) => {
  const { script, set, clips } = await requireVerifier(context)
  context.log(
    'info',
    `Capturing the set ${set} in ${clips.join(', ')} with ${script ? `the game's ${SCRIPTS.verify}` : 'our rasteriser'}.`,
  )
}
