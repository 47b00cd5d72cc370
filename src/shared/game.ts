/** What the game's gates add to their reports, beside whatever the game's own scripts put there. */
import type { QcMode } from './config/schema'
import type { GateReport } from './reports'

export const REGISTER_FILE = 'register.cs.txt'

export const NOT_IN_ENGINE =
  "This was not in the engine: the game has no test bed script, so Garment Studio's rasteriser drew the frames."
export const NO_BASELINE = 'There is no blessed baseline, so the frames were compared with nothing.'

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
  /** What the run asked for, which a bless of these frames must ask for again. */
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
