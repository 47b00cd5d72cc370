/** `work/<name>/state.json`: what each step last made and from what. Losing it costs one full run and nothing else. */

import { join } from 'node:path'
import type { Concern } from '../../../shared/concerns'
import type { Json } from '../../../shared/config/json'
import type { Problem } from '../../../shared/errors'
import type { RunRequest, RunSummary, StepId } from '../../../shared/events'
import type { FileChecks } from '../../../shared/shipped'
import type { FileMark } from '../../io/files/file-mark'
import { readCached, writeStored } from '../../io/files/stored'
import { requireKnownHost } from '../../io/trust/reach'

const VERSION = 1
/** Where checkpoints keep their large textures, each named by its SHA-256. */
export const CHECKPOINT_TEXTURES = 'checkpoints/textures'

/**
 * The config values that a step read, by JSON pointer. An absent key is null, a block is `{}`, and a block whose keys
 * the step listed is `{ keys }`. Paths are relative to the workspace.
 */
export type SettingsRead = Record<string, Json>

/** What a step was run on. */
export interface StepBasis {
  /** The hash of the engine's source code. */
  build: string
  /** The cache keys of the stages before it. */
  upstream: Record<string, string>
  settings: SettingsRead
  /** The files that it read, by path relative to the workspace. */
  inputs: Record<string, FileMark>
}

export interface StepRecord extends StepBasis {
  /** The cache key, which is a hash of the step's basis. */
  key: string
  /** The files that the step wrote, by path relative to the work folder. */
  outputs: Record<string, FileMark>
  /** From an output to its destination, relative to the workspace. */
  placements: Record<string, string>
  /** The values that the step worked out, which go under `_resolved` in `resolved.json`. */
  recorded: Record<string, unknown>
  warnings: string[]
  /** Those of the warnings that need a waiver. */
  concerns?: Concern[]
  drewPictures: boolean
  ms: number
  /** A gate's verdict. */
  pass?: boolean
}

export type StepRecords = Partial<Record<StepId, StepRecord>>

/** A file that a run put in `out_dir`. */
export interface PlacedFile {
  sha256: string | null
  /** The config that ran, relative to the workspace. */
  config: string
  run?: Pick<RunSummary, 'id' | 'startedAt'>
  /** The gates' verdicts, as the last run on the file's own inputs left them. */
  checks?: FileChecks
}

export interface WorkState {
  /** The config that last ran here, relative to the workspace. */
  config?: string
  steps: StepRecords
  /** The gates as the latest deep run left them, so that a light run does not erase its verdict. */
  deepGates: StepRecords
  /** The files that we wrote, relative to the work folder, as we left them. */
  written: Record<string, FileMark>
  /** The files in `out_dir`, by path relative to the workspace. Read this through `placementsOf`. */
  placed?: Record<string, PlacedFile>
  /** The step that last ended in an error, until the next run. */
  error?: StepBasis & { step: StepId; problem: Problem }
  lastRun?: Pick<RunSummary, 'id' | 'startedAt' | 'qc'> & Pick<RunRequest, 'trigger'>
}

export function readWorkState(workDir: string): WorkState {
  const file = join(workDir, 'state.json')
  const state = { steps: {}, deepGates: {}, written: {}, ...readCached<WorkState>(file, VERSION) }
  // A downloaded workspace may bring its own state. Its paths are checked on Windows, which signs in to any host that a
  // path names.
  if (process.platform === 'win32') for (const path of pathsIn(state)) requireKnownHost(file, path)
  return state
}

function pathsIn({ config = '', steps, deepGates, written, placed = {}, error }: WorkState): string[] {
  const records = [...Object.values(steps), ...Object.values(deepGates)]
  return [
    config,
    ...Object.values(placed).map((placement) => placement.config),
    ...[written, placed, error?.inputs ?? {}, ...records.map(({ inputs }) => inputs)].flatMap(Object.keys),
    ...records.flatMap(({ placements }) => Object.values(placements)),
  ]
}

export function writeWorkState(workDir: string, state: WorkState): Promise<void> {
  return writeStored(join(workDir, 'state.json'), VERSION, state, { durable: false })
}

export function reportFile(gate: StepId): string {
  return `qc/${gate}.json`
}

export function lockFolder(workDir: string): string {
  return join(workDir, '.lock')
}
