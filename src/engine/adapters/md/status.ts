import type { ToolStatus } from '../../../shared/tools'
import { bridgeStatus } from './choose-bridge'

/**
 * Returns the doctor's line on Marvelous Designer. It asks only our plug-in, since the doctor must run none of a
 * folder's scripts.
 */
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
