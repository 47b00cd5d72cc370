/** What a stage or gate is given and gives back. The runner owns caching, locking, reports and events. */

import type { Config } from '../../../shared/config/schema'
import type { RunRequest } from '../../../shared/events'
import type { Body, Garment, SourceMesh } from '../../../shared/model'
import type { GateReport } from '../../../shared/reports'
import type { Reporter } from '../../core/reporter'

/** What each stage hands on to later steps. */
export interface Checkpoints {
  census: SourceMesh
  /** After a refit, `unbent` has each cloth part's positions as its source has them, only scaled and moved. */
  prepare: Garment & { unbent?: Record<string, Float32Array> }
  fit: Garment
  reduce: Garment
  /** The baked garment, or the `reduce` checkpoint if `bake` is off. */
  bake: Garment
  skin: Garment
  /** The garment with its corrective shapes, or the `skin` checkpoint if `skin.correctives` is off. */
  correctives: Garment
}

export interface StepContext extends Reporter {
  config: Config
  /** The file to name in a message about a config key. */
  configPath: string
  workspace: string
  /** `work/<name>`. */
  workDir: string
  /** The `resolved.json` to hand to a script. */
  resolvedPath: string
  /** The game's repo, where one was found. */
  gameDir?: string
  request: RunRequest
  /** False with `max_render_frames: 0`: no step draws any picture then. */
  drawsPictures: boolean
  /** The config's body, loaded once. Never change it: steps and runs share the object. */
  body(): Promise<Body>
  /** An earlier stage's result, from memory or disk. Never change it. */
  checkpoint<S extends keyof Checkpoints>(stage: S): Promise<Checkpoints[S]>
  /** Counts a file that a child process wrote under `workDir` among this step's outputs. */
  adopt(relativePath: string): Promise<void>
  /**
   * Has the runner copy an output to `destination` once the step has ended, and again whenever the step is reused. The
   * runner backs up what was there, refuses to replace an input or another garment's file, and places nothing in a
   * watcher's run.
   */
  place(relativePath: string, destination: string): Promise<void>
  /** Lets another program work in `workDir`, keeping a copy of what is not ours. `written` is relative to `workDir`. */
  lend<T>(work: () => Promise<T>): Promise<{ result: T; written: string[] }>
  /** Records something that the step worked out, under `_resolved.<key>` in `resolved.json`. */
  record(key: string, value: unknown): void
}

/** Each file under `stages/` exports one of these as `run`. A stage with no checkpoint returns nothing. */
export type Stage<Result = void> = (context: StepContext) => Promise<Result>

/** Each file under `gates/` exports one of these as `check`. A gate that cannot evaluate throws an `InputError`. */
export type Gate<Metrics = Record<string, unknown>> = (context: StepContext) => Promise<GateReport<Metrics>>
