import type { ToolStatus } from '../../../shared/tools'
import { bridgeStatus } from './choose-bridge'

/** The doctor's line. It asks our own plug-in alone, since a look at the machine must run none of a folder's scripts. */
export async function status(): Promise<ToolStatus> {
  const { state, detail, instruction, mdVersion } = await bridgeStatus()
  return {
    id: 'md',
    name: 'Marvelous Designer',
    unlocks: 'Draping patterns in Marvelous Designer. The built-in drape needs nothing.',
    howToGet: instruction ?? '',
    state: state === 'ready' || state === 'busy' ? 'found' : 'missing',
    version: mdVersion,
    detail,
  }
}
