/** G8's rule on the add-on: a garment that needs it must find a usable one in the game. */
import { basename } from 'node:path'
import { DRIVER_KEY } from '../../../shared/driver'
import { ADDON_FAULTS } from '../../../shared/game'
import type { GateFailure } from '../../../shared/reports'
import { SLIDERS_KEY } from '../../../shared/sliders'
import { SWING_KEY } from '../../../shared/swing'
import { nodeName, withGltf } from '../../io/gltf/file'
import { EXTRA_BONE } from '../../io/gltf/nodes'
import { addonStatus, OLDEST_GODOT } from './addon'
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
    const bones = nodes.flatMap(({ extras }, node) => (extras?.[EXTRA_BONE] ? [nodeName(file, node)] : []))
    const has = (key: string): boolean =>
      nodes.some(({ extras }) => extras?.[key]) || (key === SWING_KEY && bones.length > 0)
    return {
      bones,
      hasSliders: has(SLIDERS_KEY),
      features: Object.entries(FEATURES).flatMap(([key, words]) => (has(key) ? [words] : [])),
    }
  })
}

export function describeNeeds({ path }: Asset, { features }: AddonNeeds): string {
  return `${basename(path)} needs the Garment Studio add-on for its ${new Intl.ListFormat('en-GB').format(features)}`
}

export function sliderWarnings({ path }: Asset, { hasSliders, features }: AddonNeeds, gameDir?: string): string[] {
  if (!hasSliders || features.length > 0 || !gameDir || !ADDON_FAULTS[addonStatus(gameDir).state]) return []
  return [
    `${basename(path)} has blend shapes for the body's sliders. Install the Garment Studio add-on, or set them from a script.`,
  ]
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
