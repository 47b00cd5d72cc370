/** G8's rule on the add-on: a garment that needs it must find a usable one in the game. */
import { basename } from 'node:path'
import { DRIVER_KEY } from '../../../shared/driver'
import { ADDON_FAULTS, addonAdvice } from '../../../shared/game'
import type { GateFailure } from '../../../shared/reports'
import { SLIDERS_KEY } from '../../../shared/sliders'
import { SWING_KEY } from '../../../shared/swing'
import { nodeName, withGltf } from '../../io/gltf/file'
import { EXTRA_BONE } from '../../io/gltf/nodes'
import { addonStatus, loadsAddon, OLDEST_GODOT } from './addon'
import type { Asset } from './project'

export interface AddonNeeds {
  /** What the add-on does for the file, in words. Empty if the file works without it. */
  features: string[]
  /** Whether it has targets for the body's sliders. The add-on sets them, and so can a game's own script. */
  hasSliders: boolean
  /** The bones that the add-on adds to the wearer's skeleton. */
  bones: string[]
}

const FEATURES: Record<string, string> = {
  [DRIVER_KEY]: 'corrective shapes',
  [SWING_KEY]: 'swinging cloth',
}

export function readAddonNeeds(path: string): Promise<AddonNeeds> {
  return withGltf(path, undefined, (file) => {
    const nodes = file.json.nodes ?? []
    const has = (key: string): boolean => nodes.some(({ extras }) => extras?.[key])
    const own = nodes.flatMap(({ extras }, node) => (extras?.[EXTRA_BONE] ? [nodeName(file, node)] : []))
    return {
      // The add-on finds the bones to add in the swing's data.
      bones: has(SWING_KEY) ? own : [],
      hasSliders: has(SLIDERS_KEY),
      features: Object.entries(FEATURES).flatMap(([key, words]) => (has(key) ? [words] : [])),
    }
  })
}

function describeNeeds({ path }: Asset, { features }: AddonNeeds): string {
  return `${basename(path)} needs the Garment Studio add-on for its ${new Intl.ListFormat('en-GB').format(features)}`
}

export function addonWarnings(asset: Asset, needs: AddonNeeds, gameDir?: string): string[] {
  const isNeeded = needs.features.length > 0
  if (!gameDir) return isNeeded ? [`${describeNeeds(asset, needs)}. No game was found to look in.`] : []
  const status = addonStatus(gameDir)
  if (ADDON_FAULTS[status.state]) {
    const advice = 'Install the Garment Studio add-on, or set them from a script.'
    return needs.hasSliders && !isNeeded
      ? [`${basename(asset.path)} has blend shapes for the body's sliders. ${advice}`]
      : []
  }
  // A game may put the script's path together as it runs, so this is no failure.
  if (!isNeeded || status.hasAutoload || loadsAddon(gameDir)) return []
  return [`${describeNeeds(asset, needs)}, but nothing in the game seems to use the add-on. ${addonAdvice(status)}`]
}

export function addonFaults(asset: Asset, needs: AddonNeeds, gameDir: string): GateFailure[] {
  if (needs.features.length === 0) return []
  const { state, oldGodot } = addonStatus(gameDir)
  const fault = ADDON_FAULTS[state]
  return [
    fault && `${fault} Install it from the Game tab, or run: garment godot install "${gameDir}"`,
    oldGodot && `It takes Godot ${OLDEST_GODOT} or later, and the game is on ${oldGodot}.`,
  ].flatMap((why) =>
    why ? [{ part: asset.slot, rule: 'addon', detail: `${describeNeeds(asset, needs)}. ${why}` }] : [],
  )
}
