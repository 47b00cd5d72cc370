import { join } from 'node:path'
import { REGISTER_FILE } from '../../../shared/game'
import { outsideNote, registrationText } from '../../adapters/godot/registration'
import type { Stage } from '../../project/work/step-context'

/** Writes the C# that registers the garment, for someone to paste. The game's own code is never edited. */
export const run: Stage = async (context) => {
  await context.write(REGISTER_FILE, registrationText(context))
  const note = outsideNote(context)
  if (note) context.log('warn', note)
  context.log('info', `The lines to paste are in ${join(context.workDir, REGISTER_FILE)}.`)
}
