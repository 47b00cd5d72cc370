import { join, resolve } from 'node:path'
import type { StepId } from '../../../shared/events'
import { STEP_NAMES } from '../../../shared/plain-names'
import type { MakerId } from '../../../shared/reports'
import type { InputChange } from '../../../shared/status'
import { type FileMark, matchesMark, stampOf } from '../../io/files/file-mark'
import { portablePath } from '../../io/files/portable-path'
import type { Resolution } from '../../project/config/resolve'
import { handEditOf } from '../../project/work/hand-edits'
import { changedSettings, RESOLVED } from '../../project/work/settings-read'
import type { StepBasis, StepRecords } from '../../project/work/work-state'
import type { ScriptInput, StepTable } from './entry'

const UPDATED = 'Garment Studio was updated'

/** Everything that a step can read, apart from files. */
export interface StepSettings {
  [RESOLVED]: { engine: string; game_dir?: string; script?: ScriptInput }
}

/**
 * Says whether recorded results still follow from the config and the files. Each `why` method returns undefined if they
 * do. Otherwise it names the first key or file that changed, even if an earlier stage read it.
 */
export class StepCache {
  private readonly staleness = new Map<StepId, Promise<string | undefined>>()

  constructor(
    readonly resolution: Resolution,
    private readonly table: StepTable,
    readonly records: StepRecords,
  ) {}

  /** Forgets the answers so far. Call it when a step has run. */
  invalidate(): void {
    this.staleness.clear()
  }

  isSkipped(id: StepId): boolean {
    return this.table[id]?.skip?.(this.resolution) !== undefined
  }

  /** The stages whose results a step reads, looking through skipped ones. */
  upstream(id: StepId): MakerId[] {
    return (this.table[id]?.after ?? []).flatMap((stage) => (this.isSkipped(stage) ? this.upstream(stage) : [stage]))
  }

  /** `upstream`, and the stages before those, nearest first. */
  ancestors(id: StepId): MakerId[] {
    const stages = new Set(this.upstream(id))
    for (const stage of stages) for (const earlier of this.upstream(stage)) stages.add(earlier)
    return [...stages]
  }

  upstreamKeys(id: StepId): StepBasis['upstream'] {
    return Object.fromEntries(this.upstream(id).map((stage) => [stage, this.records[stage]?.key ?? '']))
  }

  settings(id: StepId): StepSettings {
    const { config, engine, gameDir } = this.resolution
    const value = { engine, game_dir: gameDir, script: this.table[id]?.scriptInput?.(this.resolution) }
    // `_resolved` is not enumerable, so that it is not taken for a new key by a step that lists the config's keys.
    return Object.defineProperty({ ...config }, RESOLVED, { value }) as object as StepSettings
  }

  isNeverCached(id: StepId): boolean {
    const rule = this.table[id]?.neverCached
    return typeof rule === 'function' ? rule(this.resolution) : Boolean(rule)
  }

  /** Why a step's record, or that of a stage before it, no longer follows from the inputs. */
  whyStale(id: StepId): Promise<string | undefined> {
    const record = this.records[id]
    const why = this.staleness.get(id) ?? (record ? this.whyChanged(id, record) : Promise.resolve('it has not run'))
    this.staleness.set(id, why)
    return why
  }

  /** Says how the step's present inputs differ from `basis`, if they do. */
  async whyChanged(id: StepId, basis: StepBasis): Promise<string | undefined> {
    if (basis.build !== __ENGINE_BUILD__) return UPDATED
    for (const stage of this.upstream(id)) {
      const why = this.records[stage] ? await this.whyStale(stage) : `${stage} has not run`
      if (why) return why
    }
    for await (const { text } of this.ownChanges(id, basis)) return text
    return changedUpstream(basis.upstream, this.upstreamKeys(id))
  }

  /** Lists every setting and file that the step itself read and that has changed, and the stages switched before it. */
  async allChanges(id: StepId, basis: StepBasis): Promise<InputChange[]> {
    const changes: InputChange[] = basis.build === __ENGINE_BUILD__ ? [] : [{ text: UPDATED }]
    // A record from before 0.3.0 does not say what its step read.
    if (!basis.settings) return changes
    for await (const change of this.ownChanges(id, basis)) changes.push(change)
    const before = Object.keys(basis.upstream) as MakerId[]
    const off = before.filter((stage) => this.isSkipped(stage))
    const on = off.length > 0 ? [] : this.upstream(id).filter((stage) => !before.includes(stage))
    return [
      ...changes,
      ...off.map((stage) => ({ text: `${STEP_NAMES[stage]} was turned off` })),
      ...on.map((stage) => ({ text: `${STEP_NAMES[stage]} was turned on` })),
    ]
  }

  private async *ownChanges(id: StepId, basis: StepBasis): AsyncGenerator<InputChange> {
    const { workspace } = this.resolution
    yield* changedSettings(workspace, this.settings(id), basis.settings)
    for (const [path, mark] of Object.entries(basis.inputs)) {
      const change = await changeOf(resolve(workspace, path), mark)
      if (change) yield { text: `${path} ${change}` }
    }
    const edit = await handEditOf(this.resolution, id)
    const edited = edit && portablePath(workspace, edit.path)
    if (edited && !(edited in basis.inputs)) yield { text: `${edited} was edited by hand` }
  }

  /** Answers as `whyStale` does, and also requires the step's output files to be as it left them. */
  async whyUnusable(id: StepId): Promise<string | undefined> {
    const stale = await this.whyStale(id)
    if (stale) return stale
    for (const [path, mark] of Object.entries(this.records[id]?.outputs ?? {}))
      if (!(await matchesMark(join(this.resolution.workDir, path), mark))) return `${path} is missing or was changed`
    return undefined
  }
}

async function changeOf(path: string, mark: FileMark): Promise<string | undefined> {
  if (await matchesMark(path, mark)) return undefined
  if (mark.sha256 === null) return 'has appeared'
  return stampOf(path) ? 'changed' : 'is missing'
}

function changedUpstream(before: StepBasis['upstream'], now: StepBasis['upstream']): string | undefined {
  const stage = Object.keys({ ...before, ...now }).find((stage) => before[stage] !== now[stage])
  return stage && (stage in now ? `${stage} has a new result` : `${stage} has been switched on or off`)
}
