import { readFileSync } from 'node:fs'
import { InputError, toProblem } from '../../../shared/errors'
import type { RunRequest, StepId, StepIdentity } from '../../../shared/events'
import type { GateReport, MakerId } from '../../../shared/reports'
import { STEPS, stepLabel } from '../../../shared/steps'
import { loadBody } from '../../adapters/sources/body-cache'
import { withoutProxies } from '../../core/without-proxies'
import { jsonText } from '../../io/files/stored'
import { isEditable, noteUnedited, setLedgerEntry, syncEdit } from '../../project/work/hand-edits'
import type { Checkpoints, StepContext } from '../../project/work/step-context'
import type { WorkFolder } from '../../project/work/work-folder'
import { CHECKPOINT_TEXTURES, reportFile, type StepRecord } from '../../project/work/work-state'
import { CheckpointWriter } from '../checkpoints/checkpoint-writer'
import { type Backend, backendFor } from '../plan/backend'
import { type StepEntry, type StepTable, unavailable } from '../plan/entry'
import { lineageOf } from '../plan/lineage'
import { StepCache } from '../plan/step-cache'
import type { RunLogger } from './run-logger'
import { StepTrace } from './step-trace'

export interface StepOutcome {
  record: StepRecord
  cached: boolean
  /** The report, if the step is a gate. */
  report?: GateReport
}

/** Runs single steps in a locked work folder, or reuses their results. */
export class StepRunner {
  readonly cache: StepCache
  private readonly drawsPictures: boolean
  readonly backend: Backend
  private readonly checkpoints: CheckpointWriter
  private body?: ReturnType<typeof loadBody>

  constructor(
    private readonly folder: WorkFolder,
    private readonly table: StepTable,
    private readonly request: RunRequest,
    private readonly logger: RunLogger,
    private readonly resolvedPath: string = folder.path('resolved.json'),
  ) {
    this.cache = new StepCache(folder.resolution, table, folder.state.steps)
    this.backend = backendFor(folder.resolution)
    this.checkpoints = new CheckpointWriter(folder.resolution.workDir)
    this.drawsPictures = folder.resolution.config.expect.penetration?.max_render_frames !== 0
  }

  /** Refuses to start from results that are missing or out of date. `pending` are the steps about to run. */
  async requireEarlierStages(pending: StepId[]): Promise<void> {
    const needed = new Set(pending)
    for (const id of needed) for (const stage of this.cache.upstream(id)) needed.add(stage)
    const foreign = [...needed].filter((id) => !pending.includes(id) && !this.folder.state.steps[id])
    // The game's stages accept GLBs that other tools shipped, and a studio's scripts accept their own checkpoints.
    const isGameOnly = STEPS.every(({ id, group }) => group === 'game' || !pending.includes(id))
    if (isGameOnly && foreign.includes('export')) return
    if (this.backend.runsScripts && foreign.length > 0)
      return this.logger.log(
        'warn',
        `The results of ${foreign.join(', ')} that are already in the work folder are used without checking that they are current.`,
      )
    for (const { id } of STEPS) {
      const why = needed.has(id) && !pending.includes(id) && (await this.cache.whyUnusable(id))
      if (why)
        throw new InputError({
          file: this.folder.resolution.configPath,
          message: `${stepLabel(pending[0])} needs an up-to-date result of ${id}, but ${why}.`,
          fix: `Run the garment from ${id}, or from the start.`,
        })
    }
  }

  async run(step: StepIdentity): Promise<StepOutcome> {
    return (await this.reuse(step)) ?? this.execute(step)
  }

  /** Waits for the checkpoints, which are written while later steps run. */
  async finishWriting(): Promise<void> {
    await this.checkpoints.finish(this.folder.state.steps).finally(() => this.folder.startSaving())
  }

  private async reuse({ id, kind }: StepIdentity): Promise<StepOutcome | undefined> {
    const [entry, record] = [this.table[id], this.folder.state.steps[id]]
    if (!entry || !record || this.request.force || this.cache.isNeverCached(id)) return undefined
    const lacksPictures = entry.draws && this.drawsPictures && !record.drewPictures
    const why = lacksPictures ? 'it drew no pictures' : await this.cache.whyUnusable(id)
    if (why) {
      this.logger.log('debug', `Running again: ${why}.`)
      return undefined
    }
    for (const warning of record.warnings) this.logger.log('warn', warning)
    const report = kind === 'gate' ? JSON.parse(readFileSync(this.folder.path(reportFile(id)), 'utf8')) : undefined
    return { record, cached: true, report }
  }

  private async execute({ id, kind }: StepIdentity): Promise<StepOutcome> {
    const { state } = this.folder
    const entry = this.table[id]
    if (!entry) throw unavailable(id)
    const startMs = performance.now()
    const trace = new StepTrace(id, this.folder, this.cache)
    const { result, report } = await this.traced(id, trace, async () => {
      const result = withoutProxies(await this.perform(id, entry, trace))
      const report = kind === 'gate' ? (result as GateReport) : undefined
      if (report) await trace.context.write(reportFile(id), jsonText(report))
      return { result, report }
    })
    const made = await trace.finish(!this.cache.isNeverCached(id))
    const ms = Math.round(performance.now() - startMs)
    const record: StepRecord = { ...made, ms, drewPictures: this.drawsPictures, pass: report?.pass }
    if (!report && result !== undefined) await this.checkpoints.start(id as MakerId, record, result)
    // A .blend checkpoint outlasts its stage: it may hold hand edits, or be wanted after a switch back of engines.
    // Stages share the textures under checkpoints/, so the writer clears those away.
    for (const path of Object.keys(state.steps[id]?.outputs ?? {}))
      if (!(path in record.outputs) && !path.endsWith('.blend') && !path.startsWith(CHECKPOINT_TEXTURES))
        await this.folder.remove(this.folder.path(path))
    state.steps[id] = record
    this.cache.invalidate()
    if (!report) await this.folder.startSaving()
    return { record, cached: false, report }
  }

  /** Runs the step's code, unless hand edits stand in for it. */
  private async perform(id: StepId, step: StepEntry, trace: StepTrace): Promise<unknown> {
    const { resolution } = this.folder
    const { engine, workDir, workspace } = resolution
    const context = this.context(id, trace)
    const runCode = async (): Promise<unknown> => {
      if (step.scripts?.(resolution).length) await (await import('../../adapters/studio/trust')).requireTrust(workspace)
      return (await step.load(resolution))(context)
    }
    if (!isEditable(id)) return runCode()
    const file = this.backend.blendFile(id)
    const entry = await syncEdit(resolution, id, this.folder.hooks.log ?? context.log, file)
    if (entry)
      return (await import('./apply-edits')).applyEdits({ stage: id, entry, cache: this.cache, trace, context })
    if (!file) return runCode()
    // What a script leaves behind when it crashes must not pass for a hand edit.
    await setLedgerEntry(workDir, id, undefined)
    const lineage = await lineageOf(this.cache, id, trace.quickBasis())
    await runCode()
    return noteUnedited(workDir, id, { file, madeBy: engine, lineage })
  }

  /**
   * Runs a step, and records any error with the step's inputs, so that the garment reads as failing until they change.
   */
  private async traced<T>(step: StepId, trace: StepTrace, work: () => Promise<T>): Promise<T> {
    try {
      return await work()
    } catch (error) {
      if (!this.folder.hooks.signal?.aborted)
        this.folder.state.error = { ...trace.quickBasis(), step, problem: toProblem(error) }
      throw error
    }
  }

  async dropOutputs(gate: StepId): Promise<void> {
    for (const path of new Set([reportFile(gate), ...Object.keys(this.folder.state.steps[gate]?.outputs ?? {})]))
      await this.folder.remove(this.folder.path(path))
  }

  private context(id: StepId, trace: StepTrace): StepContext {
    const { resolution, hooks, state } = this.folder
    const { configPath, workspace, workDir } = resolution
    const { config } = trace
    const context: StepContext = {
      ...{ config, configPath, workspace, workDir },
      get gameDir() {
        return trace.resolved.game_dir
      },
      resolvedPath: this.resolvedPath,
      ...trace.context,
      request: this.request,
      drawsPictures: this.drawsPictures,
      signal: hooks.signal ?? new AbortController().signal,
      progress: (done, total, cloth) => this.logger.progress(done, total, cloth),
      log: (level, message, concern) => {
        if (concern) trace.concerns.push({ id: concern, message })
        if (level === 'warn') trace.warnings.push(message)
        this.logger.log(level, message)
      },
      body: async () => {
        // Every step that uses the body reads these keys, so that it is stale when they change.
        const [path, corrections] = [config.body, withoutProxies(config.character)]
        this.body ??= loadBody(path, context, corrections)
        const { body, files } = await this.body
        for (const [path, mark] of files) trace.read(path, mark)
        return body
      },
      checkpoint: async <S extends keyof Checkpoints>(wanted: S) => {
        const stage = this.cache.isSkipped(wanted) ? this.cache.upstream(wanted)[0] : wanted
        if (!this.cache.ancestors(id).includes(stage))
          throw new Error(`${id} reads ${stage}, but does not come after it.`)
        return (await this.backend.readResult(context, stage, state.steps[stage])) as Checkpoints[S]
      },
      lend: async (work) => (await import('./lend')).lendFolder(this.folder, work),
      trackProcess: (pid) => hooks.hold?.({ kind: 'process', pid }) ?? (() => {}),
    }
    return context
  }
}
