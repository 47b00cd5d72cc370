import { SCRIPTS } from '../../adapters/godot/project'
import { requireVerifier } from '../../adapters/godot/verify-outfit'
import type { Stage } from '../../project/work/step-context'

/** Sees that the set can be captured. G6 captures it, and judges the frames. */
export const run: Stage = async (context) => {
  const { script, set, clips } = await requireVerifier(context)
  context.log(
    'info',
    `Capturing the set ${set} in ${clips.join(', ')} with ${script ? `the game's ${SCRIPTS.verify}` : 'our rasteriser'}.`,
  )
}
