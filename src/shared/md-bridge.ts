/** The state of the bridge into Marvelous Designer, and how to tell an artist of it. */

export const PLUGIN_TITLE = 'Garment Studio Bridge'

export const MD_STAGES = ['draft', 'drape', 'publish'] as const
export type MdStage = (typeof MD_STAGES)[number]

export interface BridgeStatus {
  /** `unknown`: the studio's bridge was not asked, since its scripts are not allowed yet or cannot start. */
  state: 'not-running' | 'busy' | 'ready' | 'unknown'
  /** Our plug-in, or the studio's `tools/md_bridge.py`. */
  via: 'plugin' | 'studio'
  /** One sentence on the state. */
  detail: string
  /** What to do, unless it is ready. */
  instruction?: string
  mdVersion?: string
  pluginVersion?: number
}

export interface Installation {
  scriptPath: string
  /** Whether the plug-in is in Marvelous Designer's list of plug-ins. */
  isRegistered: boolean
  /** What the artist does next. */
  instruction: string
}

/** The format of `md/result.json` and `md/scene.json`, which the script leaves. */
export const MD_FILES_VERSION = 1
