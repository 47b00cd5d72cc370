/** What the game's gates add to their reports, beside whatever the game's own scripts put there. */
import type { QcMode } from './config/schema'
import type { GateReport } from './reports'

export const REGISTER_FILE = 'register.cs.txt'

export const NOT_IN_ENGINE = "This was not in the engine: Garment Studio's rasteriser drew the frames."
export const NO_BASELINE = 'There is no blessed baseline, so the frames were compared with nothing.'

/** What draws verify's frames. `why` says what keeps them from being drawn in Godot. */
export interface FrameRenderer {
  kind: 'script' | 'test-bed' | 'rasteriser'
  why?: string
}

/** `capture` only keeps the frames as evidence: there is no baseline yet. */
export type VerifyMode = 'capture' | 'diff' | 'bless'

export interface CapturedFrame {
  /** Its path under the capture folder, and under the baseline's. */
  name: string
  /** Its copy among the report's `artifacts`. */
  picture: string
  has_baseline: boolean
}

export interface Capture {
  mode: VerifyMode
  /** The QC mode that the run asked for, which a bless of these frames must ask for again. */
  qc?: QcMode
  /** The garments of the set, which were worn together. */
  garments: string[]
  baseline_dir: string
  out_dir: string
  frames: CapturedFrame[]
  /** Why a pass proves less than it should. With any of these, a sign-off needs a waiver. */
  caveats: string[]
}

export type VerifyMetrics = { in_engine: boolean; capture: Capture }

export function verifyMetrics({ metrics }: GateReport): VerifyMetrics | undefined {
  return 'capture' in metrics && 'in_engine' in metrics ? (metrics as VerifyMetrics) : undefined
}

/** Whether there are frames that someone should look at and then bless. */
export function awaitsBlessing({ mode, frames }: Capture): boolean {
  return mode === 'capture' || frames.some((frame) => !frame.has_baseline)
}

export const ADDON_FOLDER = 'addons/garment_studio'

export interface AddonStatus {
  /** The add-on's state. A `changed` one is usable, but its files differ from this program's. */
  state: 'missing' | 'incomplete' | 'too-old' | 'changed' | 'current' | 'newer'
  version?: string
  hasAutoload: boolean
  /** The project's version of Godot, if that is too old for the add-on. */
  oldGodot?: string
}

export interface AddonInstallation extends AddonStatus {
  folder: string
  written: number
  /** The copies of the files that were replaced. */
  kept: string[]
}

/** The states in which the add-on cannot drive a garment. */
export const ADDON_FAULTS: Partial<Record<AddonStatus['state'], string>> = {
  missing: 'The game does not have it.',
  incomplete: "The game's copy lacks some of its files.",
  'too-old': "The game's copy is too old.",
}

/** What to call or enable in the game, once the add-on is there. */
export function addonAdvice({ hasAutoload }: AddonStatus): string {
  return hasAutoload
    ? 'Its autoload is on, so it drives every garment that the game attaches.'
    : `Call wear(skeleton, garment) in ${ADDON_FOLDER}/garments.gd. If the game attaches meshes itself, enable Garment Studio in Project Settings > Plugins instead.`
}
