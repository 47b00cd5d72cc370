/** What the runner knows of a step before loading its code. Entries stay light: the app reads them for every garment. */
import type { JsonObject } from '../../../shared/config/json'
import { InputError } from '../../../shared/errors'
import type { StepId } from '../../../shared/events'
import type { MakerId } from '../../../shared/reports'
import { stepLabel } from '../../../shared/steps'
import type { Resolution } from '../../project/config/resolve'
import type { StepContext } from '../../project/work/step-context'

/** A `Stage` or a `Gate`. */
export type StepCode = (context: StepContext) => Promise<unknown>

export interface ScriptInput {
  config: JsonObject
  files: string[]
}

export interface StepEntry {
  /** The stages whose results it reads. A skipped stage passes on those before it. */
  after: MakerId[]
  /**
   * Lists all that a step's script is assumed to read, since its reads cannot be traced. Built-in steps need no such
   * list.
   */
  scriptInput?(resolution: Resolution): ScriptInput | undefined
  /** Why the step does not apply to this garment, if it does not. */
  skip?(resolution: Resolution): string | undefined
  /**
   * Whether the step always runs, because its result depends on more than files and settings, as in Marvelous Designer
   * or the game.
   */
  neverCached?: boolean | ((resolution: Resolution) => boolean)
  /** The scripts from the user's folders that it runs. The app asks before it runs any. */
  scripts?(resolution: Resolution): string[]
  /**
   * Whether the step draws pictures when `drawsPictures` allows. Its result without pictures cannot serve a run that
   * wants them.
   */
  draws?: boolean
  load(resolution: Resolution): Promise<StepCode>
}

export type StepTable = Partial<Record<StepId, StepEntry>>

const modules = import.meta.glob<{ run?: StepCode; check?: StepCode }>(['../stages/*.ts', '../gates/*.ts'])

/** Loads `run` from `stages/<id>.ts`, or `check` from `gates/<id>.ts`. */
export async function loadBuiltin(id: StepId): Promise<StepCode> {
  const module = await (modules[`../stages/${id}.ts`] ?? modules[`../gates/${id}.ts`])?.()
  const code = module?.run ?? module?.check
  if (!code) throw unavailable(id)
  return code
}

export function unavailable(id: StepId): InputError {
  return new InputError({
    message: `This version of Garment Studio cannot run ${stepLabel(id)}.`,
    fix: 'Leave it out of the run.',
  })
}
