import * as z from 'zod'
import type { Census } from '../census'
import type { Finding } from '../config/finding'
import type { ConfigLayer } from '../config/origin'
import { QC_MODES, type QcModeRecord } from '../config/qc'
import type { Config } from '../config/schema'
import { LIMITS } from '../limits'
import type { Waiver } from '../signoff'
import { defineArea, garmentRef, nothing, pathText, takes } from './define'
import { candidate } from './signoff'

/** A config as it is on disk. */
export interface SavedText {
  text: string
  /** The hash of the file's bytes. */
  hash: string
}

/** A config's text in the editor, and the file that it was started from. */
export interface Draft {
  text: string
  baseHash: string
  /** Drafts from before 0.3.0 lack it, and so cannot be merged with a file that has changed. */
  baseText?: string
  /** The texts that Undo goes back to, the latest last. */
  past?: string[]
  /** The texts that Redo goes on to, the nearest first. */
  future?: string[]
}

/** What the app has kept for one config, in brief. */
export interface KeptState {
  configPath: string
  isUnsaved: boolean
  waivers: Waiver[]
}

export const MOST_UNDOS = 200

export interface ResolvedDraft {
  /** The config's parents, nearest first. */
  parents: ConfigLayer[]
  /** `resolved.json` as a run would write it. */
  text: string
  qcMode: QcModeRecord
  /** The typed config. It is absent while the schema refuses a value. */
  config?: Config
}

export interface Preview {
  findings: Finding[]
  /** The resolved config. It is absent while the text or one of its parents cannot be read. */
  resolved?: ResolvedDraft
}

/** What the forms offer to pick from. Paths are as the config would hold them. */
export interface Choices {
  configs: string[]
  packs: string[]
  /** The clips of the packs that the config uses, with the pack's file name. */
  clips: { name: string; pack: string }[]
  /** What each clip name in the config stands for; `null` where no pack has it. */
  clipMatches: { wanted: string; clip: string | null }[]
  /** The census from the latest run. */
  census?: Census
}

const text = z.string().max(LIMITS.configBytes)
const steps = z.array(text).max(MOST_UNDOS).optional()
const withText = garmentRef.extend({ text })
const draft = withText.extend({ baseHash: z.string().max(64), baseText: text.optional(), past: steps, future: steps })
const partName = z.string().min(1).max(1000)

export const editorApi = defineArea('editor', {
  read: takes(garmentRef).returns<{ saved: SavedText; draft?: Draft }>(),
  preview: takes(withText.extend({ qc: z.enum(QC_MODES).optional() })).returns<Preview>(),
  /** The faults that need the body or the source to be read. */
  inputFindings: takes(withText).returns<Finding[]>(),
  choices: takes(withText).returns<Choices>(),
  /** Writes only if the file still has `baseHash`. Either way it gives what is on disk now. */
  save: takes(draft).returns<{ isSaved: boolean; saved: SavedText }>(),
  keepDraft: takes(draft).returns(),
  keepWaivers: takes(candidate).returns(),
  kept: takes(nothing).returns<KeptState[]>(),
  /** Renames a part at once, in this config, in those that extend it and in their drafts. */
  renamePart: takes(garmentRef.extend({ part: partName, name: partName })).returns(),
  /** A path from a file dialog, as a config should hold it. */
  portablePath: takes(z.object({ path: pathText })).returns<string>(),
}).emits()
