import { join, resolve } from 'node:path'
import type { StepId } from '../../../shared/events'
import type { StageId } from '../../../shared/reports'
import { handEditOf } from '../../adapters/blender/checkpoint-files'
import { markFile, matchesMark } from '../../io/files/file-mark'
import { hashBytes } from '../../io/files/hash'
import { portableJson, portablePath } from '../../io/files/portable-path'
import type { Resolution } from '../../project/config/resolve'
import type { StepBasis, StepRecords } from '../../project/work/work-state'
import type { StepTable } from './entry'

/** Says whether recorded results still follow from the config and the files. Each "why" is undefined if they do. */
export class StepCache {
  private readonly verdicts = new Map<StepId, Promise<string | undefined>>()

  constructor(
    private readonly resolution: Resolution,
    private readonly table: StepTable,
    private readonly records: StepRecords,
  ) {}

  /** Call when a step has run. */
  forgetVerdicts(): void {
    this.verdicts.clear()
  }

  isSkipped(id: StepId): boolean {
    return this.table[id]?.skip?.(this.resolution) !== undefined
  }

  /** The stages whose results a step reads, looking through skipped ones. */
  upstream(id: StepId): StageId[] {
    return (this.table[id]?.after ?? []).flatMap((stage) => (this.isSkipped(stage) ? this.upstream(stage) : [stage]))
  }

  declaredFiles(id: StepId): string[] {
    return (this.table[id]?.files?.(this.resolution) ?? []).filter((path) => path !== undefined)
  }

  recipe(id: StepId): string {
    const { engine, workspace } = this.resolution
    const upstreamKeys = this.upstream(id).map((stage) => this.records[stage]?.key)
    const settings = this.table[id]?.settings?.(this.resolution)
    return hashBytes(
      portableJson(workspace, [__ENGINE_BUILD__, engine, id, settings, this.declaredFiles(id), upstreamKeys]),
    )
  }

  isNeverCached(id: StepId): boolean {
    const rule = this.table[id]?.neverCached
    return typeof rule === 'function' ? rule(this.resolution) : Boolean(rule)
  }

  /**
   * Names the settings and files that a stage follows from, once the stages before it are up to date. Unlike its key,
   * it outlasts an update of Garment Studio, and leaves out the stage's own hand edits.
   */
  async lineage(id: StepId): Promise<string> {
    const { engine, workspace } = this.resolution
    const stages = new Set([id])
    for (const stage of stages) for (const earlier of this.upstream(stage)) stages.add(earlier)
    const own = await Promise.all(this.declaredFiles(id).map(markFile))
    const facts = [...stages].map((stage) => [
      stage,
      this.table[stage]?.settings?.(this.resolution),
      (stage === id ? own : Object.values(this.records[stage]?.inputs ?? {})).map((mark) => mark.sha256),
    ])
    return hashBytes(portableJson(workspace, [engine, facts]))
  }

  /** Why a step's record, or that of a stage before it, no longer follows from the inputs. */
  whyStale(id: StepId): Promise<string | undefined> {
    const record = this.records[id]
    const verdict = this.verdicts.get(id) ?? (record ? this.whyChanged(id, record) : Promise.resolve('it has not run'))
    this.verdicts.set(id, verdict)
    return verdict
  }

  /** Why running the step now would not be running it on `basis`. */
  async whyChanged(id: StepId, basis: StepBasis): Promise<string | undefined> {
    for (const stage of this.upstream(id)) if (await this.whyStale(stage)) return `${stage} is out of date`
    if (basis.recipe !== this.recipe(id)) return 'its settings, an earlier stage or Garment Studio changed'
    for (const [path, mark] of Object.entries(basis.inputs))
      if (!(await matchesMark(resolve(this.resolution.workspace, path), mark))) return `${path} changed`
    const { workspace, workDir } = this.resolution
    const edited = (await handEditOf(this.resolution, id))?.file
    const isNew = edited && !(portablePath(workspace, join(workDir, edited)) in basis.inputs)
    return isNew ? `${edited} was edited by hand` : undefined
  }

  /** As `whyStale`, but the step's own files must be as it left them too. */
  async whyUnusable(id: StepId): Promise<string | undefined> {
    const stale = await this.whyStale(id)
    if (stale) return stale
    for (const [path, mark] of Object.entries(this.records[id]?.outputs ?? {}))
      if (!(await matchesMark(join(this.resolution.workDir, path), mark))) return `${path} is missing or was changed`
    return undefined
  }
}
