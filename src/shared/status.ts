/** Where a garment stands, worked out from its files as they are now. */
import type { Json } from './config/json'
import type { Problem } from './errors'
import type { RunSummary, StepIdentity } from './events'
import type { Shipped } from './shipped'
import type { SignoffStatus } from './signoff'

export interface GarmentRef {
  configPath: string
  workspace?: string
  gameDir?: string
}

/**
 * A `base` config is only there to be extended; a `broken` one cannot be resolved. A `partial` garment is up to date as
 * far as it has been run. An `unexported` one has passed, but `out_dir` does not hold its files.
 */
export type GarmentState =
  | 'base'
  | 'broken'
  | 'never-run'
  | 'partial'
  | 'stale'
  | 'unexported'
  | 'failing'
  | 'light-pass'
  | 'deep-pass'
  | 'signed-off'

export const STATE_WORDS: Record<GarmentState, string> = {
  base: 'Base config',
  broken: 'Broken config',
  'never-run': 'Never run',
  partial: 'Partly run',
  stale: 'Stale',
  unexported: 'Not exported yet',
  failing: 'Failing',
  'light-pass': 'Light pass',
  'deep-pass': 'Deep pass',
  'signed-off': 'Signed off',
}

export interface StepStatus extends StepIdentity {
  state: 'not-run' | 'stale' | 'passed' | 'failed' | 'waived' | 'error' | 'skipped'
  /** How long the step took when it last ran, rather than came from the cache. */
  ms?: number
  /** Why it is stale, skipped or waived. */
  reason?: string
  problem?: Problem
}

/** One difference between what a run read and what is there now. */
export interface InputChange {
  /** A phrase, such as `skirt.obj changed` or `parts.Skirt.offset_mm changed from 4 to 6`. */
  text: string
  /** Present for a config key. A value is null where the key is absent. */
  setting?: { path: string[]; before: Json; now: Json }
}

export interface GarmentStatus {
  configPath: string
  name: string
  set?: string
  /** The config that this one extends. */
  parentPath?: string
  workDir?: string
  state: GarmentState
  /** Why it is in that state, as a sentence. */
  detail: string
  /** Everything that has changed since the last run, if the garment is stale. */
  changes?: InputChange[]
  /** Whether the stages are a studio's scripts, which make no levels of detail and no trimmed body. */
  runsScripts?: boolean
  problem?: Problem
  /** All stages and gates; none for a config that cannot be resolved. */
  steps: StepStatus[]
  lastRun?: Pick<RunSummary, 'id' | 'startedAt' | 'qc'>
  /** The latest sign-off, void or not. */
  signoff?: SignoffStatus
  /** What is in `out_dir`. It is absent for a config that cannot be resolved. */
  shipped?: Shipped
  /** The configs, inputs, placed GLBs and sign-off record whose change can change this status. */
  files: string[]
}
