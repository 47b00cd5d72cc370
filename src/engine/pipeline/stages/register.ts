import { join } from 'node:path'
import { REGISTER_FILE } from '../../../shared/game'
import { registrationOf } from '../../adapters/godot/registration'
import type { Stage } from '../../project/work/step-context'

/** Writes the C# that registers the garment, for someone to paste. The game's own code is never edited. */
export const run: Stage = async (context) => {
  const { text, note } = registrationOf(context)
  await context.write(REGISTER_FILE, text)
  if (note) context.log('warn', note)
  context.log('info', `The lines to paste are in ${join(context.workDir, REGISTER_FILE)}.`)
}
