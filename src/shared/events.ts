/** What a run is asked, what it says as it goes and how it ends. The CLI and the app read the same stream. */
import type { QcMode } from './config/schema'
import type { Problem } from './errors'
import type { Mesh } from './model'
import type { GateId, GateReport, MakerId, StageId } from './reports'
import type { WaiverId } from './signoff'

export const EXIT = { pass: 0, gateFailed: 2, error: 3, cancelled: 130 } as const
export type ExitCode = (typeof EXIT)[keyof typeof EXIT]

export type LogLevel = 'debug' | 'info' | 'warn' | 'error'
export type StageGroup = 'pattern' | 'mesh' | 'game'
export type StepId = MakerId | GateId

/**
 * The written reason for accepting each gate's failure or each concern. One with a `fault` applies to that fault alone.
 */
export type Waivers = Partial<Record<WaiverId, string | { reason: string; fault: string }>>

export interface RunRequest {
  configPath: string
  workspace?: string
  from?: StageId
  to?: StageId
  qc?: QcMode
  /** Overrides the QC profile's choice of stopping at a failed gate. */
  gateStop?: boolean
  /** Ignores the cache. */
  force?: boolean
  /** What started the run. A watcher's run leaves its GLBs under `work/`. */
  trigger?: 'user' | 'watcher'
  waivers?: Waivers
  gameDir?: string
  blender?: string
  blessBaseline?: boolean
  /** Runs that share this token capture a set's frames once between them. */
  batch?: string
}

/**
 * A stage that worked and a gate that found nothing are both `passed`; only a gate can be `failed` or `waived`.
 * A `skipped` step does not apply to this garment. One that is `not-run` lies outside the range or after a stop.
 */
export type StepState =
  'pending' | 'running' | 'passed' | 'failed' | 'waived' | 'error' | 'cancelled' | 'skipped' | 'not-run'

export interface StepIdentity {
  id: StepId
  kind: 'stage' | 'gate'
  /** The stage itself, the one that it is part of, or the one that a gate checks. */
  stage: StageId
  group: StageGroup
  /** Set on a gate that shows an early verdict and decides nothing: the later gate that replaces it. */
  previewOf?: StepId
}

export interface StepResult extends StepIdentity {
  state: StepState
  /** The result is an earlier run's, from the same inputs. */
  cached?: boolean
  ms?: number
  /** Why it was skipped, not run or waived. */
  reason?: string
  problem?: Problem
}

export type RunStatus = 'running' | 'passed' | 'waived' | 'failed' | 'error' | 'cancelled'

export interface RunSummary {
  /** The run's id, which sorts by start time and names its folder under `work/<name>/runs/`. */
  id: string
  /** The garment's name, or the config file's if the config could not be read. */
  name: string
  configPath: string
  /** The work folder. Like `qc`, it is absent when the config could not be read. */
  workDir?: string
  qc?: { mode: QcMode; gateStop: boolean }
  /** ISO 8601. */
  startedAt: string
  ms: number
  status: RunStatus
  exitCode: ExitCode
  /** All 13 stages in order, each followed by its gate. */
  steps: StepResult[]
  /** The lines that describe the run's stages and QC mode. */
  banner: string[]
  warnings: string[]
  /** The range, where it leaves out some of the garment's usual stages. */
  partial?: { from: StageId; to: StageId }
  /** What the verdict does not cover, such as "clipping not checked". */
  unchecked?: string[]
  /** How many of the packs' clips G5 looked at, such as "3 of 43 clips". */
  clipCoverage?: string
  /** The input files that differ from those of the run before, relative to the workspace. */
  changedInputs?: string[]
  /** Absolute paths of the exported files: in `out_dir`, or under `work/` if they were withheld. */
  outputs: string[]
  /** Why the files were not put in `out_dir`, as a sentence. */
  withheld?: string
  /** The HTML report. */
  reportPath?: string
  reminder?: string
  problem?: Problem
}

export interface LogLine {
  /** Milliseconds since the run began. */
  ms: number
  level: LogLevel
  step?: StepId
  message: string
}

/** Every run ends with `run-end`. One whose config cannot be read has no `run-start`. */
export type RunEvent =
  | { type: 'run-start'; summary: RunSummary }
  | { type: 'step'; step: StepResult }
  /** The built-in drape sends its `cloth` as it stands. */
  | { type: 'progress'; step: StepId; done: number; total: number; cloth?: Mesh }
  | ({ type: 'log' } & LogLine)
  | { type: 'report'; report: GateReport }
  | { type: 'run-end'; summary: RunSummary }
