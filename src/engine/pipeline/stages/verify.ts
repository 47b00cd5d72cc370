import { chooseCamera } from '../../adapters/godot/choose-camera'
import { SCRIPTS } from '../../adapters/godot/project'
import { requireVerifier } from '../../adapters/godot/verify-outfit'
import type { Stage } from '../../project/work/step-context'

const CAMERAS = {
  script: `the game's ${SCRIPTS.verify}`,
  'test-bed': "the add-on's test bed in Godot",
  rasteriser: 'our rasteriser',
}

/** Checks that the set can be captured. G6 captures it, and judges the frames. */
export const run: Stage = async (context) => {
  const { gameDir, set, clips } = await requireVerifier(context)
  const { kind, why } = await chooseCamera(gameDir)
  context.log('info', `Capturing the set ${set} in ${clips.join(', ')} with ${CAMERAS[kind]}.`)
  if (why) context.log('info', why)
}
