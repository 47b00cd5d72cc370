import * as z from 'zod'
import type { Census } from '../census'
import type { Finding } from '../config/finding'
import type { ConfigLayer } from '../config/origin'
import { QC_MODES, type QcModeRecord } from '../config/qc'
import type { Config } from '../config/schema'
import { LIMITS } from '../limits'
import { defineArea, garmentRef, pathText, takes } from './define'

/** A config as it is on disk. */
export interface SavedText {
  text: string
  /** The hash of the file's bytes. */
  hash: string
}

/** Unsaved text, and the hash of the file that it was started from. */
export interface Draft {
  text: string
  baseHash: string
}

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

const withText = garmentRef.extend({ text: z.string().max(LIMITS.configBytes) })
const draft = withText.extend({ baseHash: z.string().max(64) })

export const editorApi = defineArea('editor', {
  read: takes(garmentRef).returns<{ saved: SavedText; draft?: Draft }>(),
  preview: takes(withText.extend({ qc: z.enum(QC_MODES).optional() })).returns<Preview>(),
  choices: takes(withText).returns<Choices>(),
  /** Writes only if the file still has `baseHash`. Either way it gives what is on disk now. */
  save: takes(draft).returns<{ isSaved: boolean; saved: SavedText }>(),
  keepDraft: takes(draft).returns(),
  dropDraft: takes(garmentRef).returns(),
  /** A path from a file dialog, as a config should hold it. */
  portablePath: takes(z.object({ path: pathText })).returns<string>(),
}).emits()
