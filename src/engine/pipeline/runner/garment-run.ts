import { existsSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { setImmediate as yieldToEvents } from 'node:timers/promises'
import { backendOf } from '../../../shared/config/md'
import { describeProblem } from '../../../shared/errors'
import type { RunEvent, RunRequest, RunSummary, StepId, StepResult } from '../../../shared/events'
import { type GateReport, STAGES } from '../../../shared/reports'
import { STEPS, stepLabel } from '../../../shared/steps'
import { withMdToItself } from '../../adapters/md/md-lock'
import type { JobHooks } from '../../core/threads/job'
import { portablePath } from '../../io/files/portable-path'
import { jsonText } from '../../io/files/stored'
import type { Resolution } from '../../project/config/resolve'
import { WorkFolder } from '../../project/work/work-folder'
import { reportFile, type StepRecord } from '../../project/work/work-state'
import type { StepTable } from '../plan/entry'
import { planSteps, stageRange } from '../plan/plan'
import { placeOutputs } from '../shipped/place'
import { bannerLines, reminderLine } from './banner'
import { pruneRuns, RunRecorder } from './history'
import { RunVoice } from './run-voice'
import { type StepOutcome, StepRunner } from './step-runner'
import { endSummary, withStep } from './summary'

const REPORT_PAGE = 'report.html'

/** What a run has once it holds the garment's lock. */
interface Locked {
  folder: WorkFolder
  runner: StepRunner
  recorder: RunRecorder
}

/** One run of a resolved config, from its plan to its report. */
export class GarmentRun {
  private readonly voice = new RunVoice((event) => this.emit(event))
  private readonly reports: GateReport[] = []
  private recorder?: RunRecorder

  constructor(
    private summary: RunSummary,
    private readonly resolution: Resolution,
    private readonly request: RunRequest,
    private readonly hooks: JobHooks,
    private readonly table: StepTable,
  ) {
    const range = stageRange(resolution, request)
    this.summary = {
      ...summary,
      name: resolution.config.name,
      workDir: resolution.workDir,
      qc: { mode: resolution.qcMode.mode, gateStop: resolution.qcMode.gate_stop },
      steps: planSteps(resolution, range, table),
      banner: bannerLines(resolution, range),
      warnings: resolution.warnings,
      reminder: reminderLine(resolution, request),
    }
  }

  async perform(): Promise<RunSummary> {
    this.emit({ type: 'run-start', summary: this.summary })
    await this.attempt(() =>
      WorkFolder.open(this.resolution, { ...this.hooks, log: this.voice.log }, async (folder) => {
        const recorder = await RunRecorder.start(this.resolution.workDir, this.summary)
        const locked = { folder, recorder, runner: new StepRunner(folder, this.table, this.request, this.voice) }
        this.recorder = recorder
        await this.attempt(() => this.runSteps(locked))
        this.voice.step = undefined
        await this.attempt(() => locked.runner.finishWriting())
        if (this.summary.status === 'running') this.summary = endSummary(this.summary)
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
      if (this.summary.problem) this.voice.log('error', describeProblem(this.summary.problem))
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

  /** Gives the gate that stops the run, if one does. */
  private async runUntilStop(locked: Locked, steps: StepResult[]): Promise<StepId | undefined> {
    for (const step of steps) {
      if (step.state === 'skipped') this.setStep(step)
      if (step.state !== 'pending') continue
      // Lets a cancel arrive, and finished writes be closed.
      await yieldToEvents()
      this.hooks.signal.throwIfAborted()
      const state = await this.runStep(locked, step)
      if (state === 'failed' && this.resolution.qcMode.gate_stop) return step.id
    }
    return undefined
  }

  private async begin({ folder, runner }: Locked): Promise<void> {
    const { workspace, configPath, config } = this.resolution
    const { id, startedAt, qc } = this.summary
    const [earlier, own] = [folder.state.config, portablePath(workspace, configPath)]
    for (const warning of this.summary.warnings) this.voice.log('warn', warning)
    if (earlier && earlier !== own && existsSync(resolve(workspace, earlier)))
      this.voice.log('warn', `${earlier} last ran as "${config.name}". Configs of one name replace each other's work.`)
    Object.assign(folder.state, {
      config: own,
      lastRun: { id, startedAt, qc, trigger: this.request.trigger },
      error: undefined,
    })
    for (const stage of STAGES) if (runner.cache.isSkipped(stage)) delete folder.state.steps[stage]
    await folder.remove(folder.path(REPORT_PAGE))
    await runner.dropStaleReports(this.pending())
    await this.writeResolved(folder, runner)
    await runner.requireEarlierStages(this.pending())
    for (const { id, state } of this.summary.steps)
      if (state === 'not-run' && folder.state.steps[id]?.pass === false && !(await runner.cache.whyStale(id)))
        this.voice.log('warn', `${stepLabel(id)} fails on these inputs, but lies outside this run.`)
  }

  private async runStep({ folder, runner }: Locked, step: StepResult): Promise<StepResult['state']> {
    const startMs = performance.now()
    this.voice.step = step.id
    this.setStep({ ...step, state: 'running' })
    const outcome = await runner.run(step)
    const { record, cached, report } = outcome
    if (!cached && Object.keys(record.recorded).length > 0) await this.writeResolved(folder, runner)
    // A new drape leaves every later report behind; other stages' changes were foreseen at the start.
    if (!cached && step.kind === 'stage' && step.group === 'pattern') await runner.dropStaleReports()
    await this.place(folder, record)
    if (report) {
      this.reports.push(report)
      if (this.summary.qc?.mode === 'deep') folder.state.deepGates[report.gate] = record
      this.emit({ type: 'report', report })
    }
    const verdict = this.verdictOf(outcome)
    this.setStep({ ...step, ...verdict, cached, ms: Math.round(performance.now() - startMs) })
    return verdict.state
  }

  private verdictOf({ report }: StepOutcome): Pick<StepResult, 'state' | 'reason'> {
    if (!report || report.pass) return { state: 'passed' }
    const reason = this.request.waivers?.[report.gate]?.trim()
    return reason ? { state: 'waived', reason } : { state: 'failed' }
  }

  private stopAfter(gate: StepId): void {
    for (const step of this.summary.steps)
      if (step.state === 'pending') this.setStep({ ...step, state: 'not-run', reason: `${stepLabel(gate)} failed` })
  }

  private async place(folder: WorkFolder, record: StepRecord): Promise<void> {
    const { placements, outputs } = record
    const wanted = Object.keys(placements).length > 0
    const places = wanted && this.request.trigger !== 'watcher'
    if (places) await placeOutputs(folder, record)
    else if (wanted) this.voice.log('info', 'A watcher started this run, so its files stay in the work folder.')
    const paths = places
      ? Object.values(placements).map((path) => resolve(this.resolution.workspace, path))
      : Object.keys(outputs).flatMap((path) => (path.startsWith('export/') ? [folder.path(path)] : []))
    this.summary = { ...this.summary, outputs: [...this.summary.outputs, ...paths] }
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
      this.resolution.engine === 'builtin' &&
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
