import { existsSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { setImmediate as yieldToEvents } from 'node:timers/promises'
import { clipCoverage } from '../../../shared/clip-coverage'
import { backendOf } from '../../../shared/config/md'
import { describeProblem } from '../../../shared/errors'
import type { RunEvent, RunRequest, RunSummary, StepId, StepResult } from '../../../shared/events'
import { type GateReport, STAGES } from '../../../shared/reports'
import { previewedBy, replacedBy, STEPS, stepLabel } from '../../../shared/steps'
import { withMdToItself } from '../../adapters/md/md-lock'
import type { JobHooks } from '../../core/threads/job'
import { portablePath } from '../../io/files/portable-path'
import { jsonText } from '../../io/files/stored'
import type { Resolution } from '../../project/config/resolve'
import { WorkFolder } from '../../project/work/work-folder'
import { reportFile, type StepRecord } from '../../project/work/work-state'
import type { StepTable } from '../plan/entry'
import { planSteps, stageRange } from '../plan/plan'
import { checkShippedFor } from '../shipped/for-game'
import type { JudgedStep, QcModes } from '../shipped/step-status'
import { bannerLines, reminderLine } from './banner'
import { pruneRuns, RunRecorder } from './history'
import { RunLogger } from './run-logger'
import { placePatternFiles, shipMeshFiles } from './run-outputs'
import { StepRunner } from './step-runner'
import { endSummary, withStep } from './summary'
import { RunVerdicts } from './verdict'

const REPORT_PAGE = 'report.html'

/** What a run has once it holds the garment's lock. */
interface Locked {
  folder: WorkFolder
  runner: StepRunner
  recorder: RunRecorder
  verdicts: RunVerdicts
}

/** One run of a resolved config, from its plan to its report. */
export class GarmentRun {
  private readonly logger = new RunLogger((event) => this.emit(event))
  private readonly reports: GateReport[] = []
  /** The results of the mesh stages, whose files are shipped together after the last mesh step. */
  private readonly made: StepRecord[] = []
  private recorder?: RunRecorder

  constructor(
    private summary: RunSummary,
    private readonly resolution: Resolution,
    private readonly request: RunRequest,
    private readonly hooks: JobHooks,
    private readonly table: StepTable,
    /** The config in each QC mode. The default suits a scratch folder, which holds no result of the other mode. */
    private readonly modes: QcModes = { light: resolution, deep: resolution },
  ) {
    const [range, usual] = [stageRange(resolution, request), stageRange(resolution, {})]
    const isPartial =
      STAGES.indexOf(range.from) > STAGES.indexOf('census') || STAGES.indexOf(range.to) < STAGES.indexOf(usual.to)
    this.summary = {
      ...summary,
      name: resolution.config.name,
      workDir: resolution.workDir,
      qc: { mode: resolution.qcMode.mode, gateStop: resolution.qcMode.gate_stop },
      steps: planSteps(resolution, range, table),
      partial: isPartial ? range : undefined,
      banner: bannerLines(resolution, range),
      warnings: resolution.warnings,
      reminder: reminderLine(resolution, request),
    }
  }

  async perform(): Promise<RunSummary> {
    this.emit({ type: 'run-start', summary: this.summary })
    await this.attempt(() =>
      WorkFolder.open(this.resolution, { ...this.hooks, log: this.logger.log }, async (folder) => {
        const recorder = await RunRecorder.start(this.resolution.workDir, this.summary)
        const runner = new StepRunner(folder, this.table, this.request, this.logger)
        const verdicts = new RunVerdicts(folder, this.modes, this.table, this.request.waivers)
        const locked = { folder, recorder, runner, verdicts }
        this.recorder = recorder
        await this.attempt(() => this.runSteps(locked))
        this.logger.step = undefined
        await this.attempt(() => runner.finishWriting())
        await this.attempt(async () => {
          if (this.summary.status !== 'running') return
          const unchecked = await verdicts.conclude(this.summary)
          const coverage = clipCoverage(this.reports.find(({ gate }) => gate === 'g5')?.metrics)
          this.summary = endSummary({ ...this.summary, unchecked, ...(coverage && { clipCoverage: coverage }) })
        })
        await this.attempt(() => this.writeUp(locked))
        await this.attempt(() => folder.save())
        this.recorder = undefined
        await recorder.end(this.summary)
      }),
    )
    return this.summary
  }

  private emit(event: RunEvent): void {
    this.recorder?.append(event)
    this.hooks.emit(event)
  }

  /** The first error ends the run and is the one reported; tidying up goes on after it. */
  private async attempt(work: () => Promise<void>): Promise<void> {
    try {
      await work()
    } catch (error) {
      if (this.summary.status === 'error' || this.summary.status === 'cancelled') return
      const running = this.summary.steps.findIndex((step) => step.state === 'running')
      this.summary = endSummary(this.summary, { error, cancelled: this.hooks.signal.aborted })
      if (this.summary.problem) this.logger.log('error', describeProblem(this.summary.problem))
      if (this.summary.problem && error instanceof Error && error.name !== 'InputError' && error.stack)
        this.recorder?.append({ type: 'log', ms: this.summary.ms, level: 'debug', message: error.stack })
      if (running >= 0) this.emit({ type: 'step', step: this.summary.steps[running] })
    }
  }

  private setStep(step: StepResult): void {
    this.summary = withStep(this.summary, step)
    this.emit({ type: 'step', step })
  }

  private pending(): StepId[] {
    return this.summary.steps.filter((step) => step.state === 'pending').map((step) => step.id)
  }

  private async runSteps(locked: Locked): Promise<void> {
    await this.begin(locked)
    const { steps } = this.summary
    const [sewing, later] = [true, false].map((isSewing) =>
      steps.filter(({ group }) => (group === 'pattern') === isSewing),
    )
    const sew = (): Promise<StepId | undefined> => this.runUntilStop(locked, sewing)
    const usesMd = backendOf(this.resolution.config.md) === 'md' && sewing.some(({ state }) => state === 'pending')
    const stop =
      (await (usesMd ? withMdToItself(locked.folder.hooks, sew) : sew())) ?? (await this.runUntilStop(locked, later))
    if (stop) this.stopAfter(stop)
  }

  /** Runs the steps in order, and returns the gate that stops the run, if one does. */
  private async runUntilStop(locked: Locked, steps: StepResult[]): Promise<StepId | undefined> {
    for (const step of steps) {
      if (step.state === 'skipped') this.setStep(step)
      if (step.state !== 'pending') continue
      // Lets a cancel arrive, and finished writes be closed.
      await yieldToEvents()
      this.hooks.signal.throwIfAborted()
      this.retirePreviewOf(step.id)
      const state = await this.runStep(locked, step)
      if (state === 'failed' && !step.previewOf && this.resolution.qcMode.gate_stop) return step.id
    }
    return undefined
  }

  /**
   * Marks a gate's preview as skipped when the gate starts. The gate covers the preview's frames, and only the gate's
   * verdict can stop a run or be waived.
   */
  private retirePreviewOf(gate: StepId): void {
    const preview = this.summary.steps.find(({ previewOf, state }) => previewOf === gate && state !== 'skipped')
    if (preview) this.setStep({ ...preview, state: 'skipped', reason: replacedBy(gate) })
  }

  private async begin(locked: Locked): Promise<void> {
    const { folder, runner, verdicts } = locked
    const { workspace, configPath, config } = this.resolution
    const { id, startedAt, qc } = this.summary
    const [earlier, own] = [folder.state.config, portablePath(workspace, configPath)]
    for (const warning of this.summary.warnings) this.logger.log('warn', warning)
    if (earlier && earlier !== own && existsSync(resolve(workspace, earlier)))
      this.logger.log('warn', `${earlier} last ran as "${config.name}". Configs of one name replace each other's work.`)
    Object.assign(folder.state, {
      config: own,
      lastRun: { id, startedAt, qc, trigger: this.request.trigger },
      error: undefined,
    })
    for (const { id, kind } of STEPS) if (kind === 'stage' && runner.cache.isSkipped(id)) delete folder.state.steps[id]
    await folder.remove(folder.path(REPORT_PAGE))
    await this.dropStaleReports(locked)
    await this.writeResolved(folder, runner)
    await runner.requireEarlierStages(this.pending())
    for (const { step, report } of await verdicts.earlierFailures(this.summary)) {
      if (report) this.show(report)
      this.setStep(step)
    }
  }

  /**
   * Removes stale reports. A report stays while it describes the present inputs in either QC mode, unless its gate must
   * run again.
   */
  private async dropStaleReports({ folder, runner, verdicts }: Locked): Promise<void> {
    const pending = this.pending()
    let judged: JudgedStep[] | undefined
    for (const { id } of STEPS.filter(({ kind }) => kind === 'gate')) {
      const looksAgain = pending.includes(id) && (this.request.force || runner.cache.isNeverCached(id))
      if (!looksAgain && !runner.cache.isSkipped(id) && !(await runner.cache.whyUnusable(id))) continue
      if (!pending.includes(id) && folder.state.steps[id]) {
        judged ??= await verdicts.steps()
        if (judged.some((step) => step.id === id && step.isReportCurrent)) continue
      }
      await runner.dropOutputs(id)
    }
  }

  private show(report: GateReport): void {
    if (!previewedBy(report.gate)) this.reports.push(report)
    this.emit({ type: 'report', report })
  }

  private async runStep(locked: Locked, step: StepResult): Promise<StepResult['state']> {
    const { folder, runner, verdicts } = locked
    const startMs = performance.now()
    this.logger.step = step.id
    this.setStep({ ...step, state: 'running' })
    await checkShippedFor(step.id, folder, this.table)
    const before = folder.state.steps[step.id]
    const { record, cached, report } = await runner.run(step)
    if (before) this.noteChangedInputs(before, record)
    if (!cached && Object.keys(record.recorded).length > 0) await this.writeResolved(folder, runner)
    if (step.kind === 'stage' && step.group === 'pattern') {
      // A new drape makes every later report stale. Reports that other stages make stale were dropped at the start.
      if (!cached) await this.dropStaleReports(locked)
      this.addOutputs({ outputs: await placePatternFiles(folder, record, this.request) })
    }
    if (step.kind === 'stage' && step.group === 'mesh') this.made.push(record)
    if (report && this.summary.qc?.mode === 'deep') folder.state.deepGates[report.gate] = record
    if (report) this.show(report)
    const verdict = report ? await verdicts.ofReport(report) : { state: 'passed' as const }
    const result = { ...step, ...verdict, cached }
    if (
      step.group === 'mesh' &&
      !this.summary.steps.some(({ group, state }) => group === 'mesh' && state === 'pending')
    ) {
      const summary = withStep(this.summary, result)
      this.addOutputs(await shipMeshFiles(folder, this.made, { summary, request: this.request, verdicts }))
    }
    this.setStep({ ...result, ms: Math.round(performance.now() - startMs) })
    return verdict.state
  }

  private addOutputs({ outputs, withheld }: Pick<RunSummary, 'outputs' | 'withheld'>): void {
    this.summary = { ...this.summary, outputs: [...this.summary.outputs, ...outputs], withheld }
  }

  private noteChangedInputs(before: StepRecord, { inputs }: StepRecord): void {
    const changed = Object.keys(inputs).filter(
      (path) => path in before.inputs && before.inputs[path].sha256 !== inputs[path].sha256,
    )
    if (changed.length > 0)
      this.summary = {
        ...this.summary,
        changedInputs: [...new Set([...(this.summary.changedInputs ?? []), ...changed])],
      }
  }

  private stopAfter(gate: StepId): void {
    for (const step of this.summary.steps)
      if (step.state === 'pending') this.setStep({ ...step, state: 'not-run', reason: `${stepLabel(gate)} failed` })
  }

  /** `resolved.json`, with what the steps that are up to date have worked out. */
  private async writeResolved(folder: WorkFolder, runner: StepRunner): Promise<void> {
    const { resolved } = this.resolution
    const _resolved = { ...(resolved._resolved as object) }
    for (const { id } of STEPS) {
      const recorded = folder.state.steps[id]?.recorded ?? {}
      if (Object.keys(recorded).length > 0 && !(await runner.cache.whyStale(id))) Object.assign(_resolved, recorded)
    }
    await folder.write(folder.path('resolved.json'), jsonText({ ...resolved, _resolved }))
    await folder.startSaving()
  }

  /** Writes the HTML report, and copies it and what it shows into the run's history. */
  private async writeUp({ folder, runner, recorder }: Locked): Promise<void> {
    const read = (path: string): Buffer => readFileSync(folder.path(path))
    const files = this.reports.flatMap((report) => [reportFile(report.gate), ...report.artifacts])
    const present = ['resolved.json', ...files].filter((path) => existsSync(folder.path(path)))
    await Promise.all(present.map((path) => recorder.keep(path, read(path))))
    if (this.summary.status === 'cancelled') return
    const hasCensus =
      !runner.backend.runsScripts &&
      folder.state.steps.census?.outputs['census.json'] &&
      !(await runner.cache.whyUnusable('census'))
    const { htmlReport } = await import('../report/html-report')
    const page = await htmlReport({
      summary: this.summary,
      reports: this.reports,
      config: this.resolution.config,
      census: hasCensus ? JSON.parse(read('census.json').toString()) : undefined,
      readArtifact: async (path: string) => read(path),
    })
    await folder.write(folder.path(REPORT_PAGE), page)
    await recorder.keep(REPORT_PAGE, page)
    this.summary = { ...this.summary, reportPath: folder.path(REPORT_PAGE) }
    await pruneRuns(this.resolution.workDir)
  }
}
