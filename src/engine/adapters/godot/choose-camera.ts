import { ADDON_FAULTS, type FrameRenderer } from '../../../shared/game'
import { findGodot, type Tool } from '../discovery/find-tools'
import { addonStatus, isOlder, OLDEST_GODOT } from './addon'
import { scriptOf } from './project'

/**
 * Chooses what draws a set's frames: the game's own script, else the add-on's test bed in Godot, else our rasteriser.
 */
export async function chooseCamera(gameDir: string): Promise<FrameRenderer & { godot?: Tool }> {
  if (scriptOf(gameDir, 'verify')) return { kind: 'script' }
  const fault = ADDON_FAULTS[addonStatus(gameDir).state]
  if (fault) return { kind: 'rasteriser', why: `Verify runs in Godot through the Garment Studio add-on. ${fault}` }
  const godot = await findGodot()
  if (!godot) return { kind: 'rasteriser', why: 'Godot was not found. Name it in Settings > Tools.' }
  if (isOlder(godot.version ?? '', OLDEST_GODOT))
    return {
      kind: 'rasteriser',
      why: `The test bed needs Godot ${OLDEST_GODOT} or later, not ${godot.version?.split('.', 2).join('.')}.`,
    }
  return { kind: 'test-bed', godot }
}
