/** Weighs a run's gates against the waivers, and against what other runs found on the same inputs. */
import { isDeepStrictEqual } from 'node:util'
import type { RunSummary, StepResult, Waivers } from '../../../shared/events'
import { type GateReport, STAGES } from '../../../shared/reports'
import { stepLabel } from '../../../shared/steps'
import type { WorkFolder } from '../../project/work/work-folder'
import type { StepTable } from '../plan/entry'
import { reportOf } from '../shipped/find-report'
import { noteChecks } from '../shipped/ship'
import { checksOf } from '../shipped/shipped'
import { type JudgedStep, judgeSteps, type QcModes, usualSteps } from '../shipped/step-status'
import { reasonFor, waivableFault } from '../signoff/waivers'

type GateVerdict = Pick<StepResult, 'state' | 'reason'>

export class RunVerdicts {
  constructor(
    private readonly folder: WorkFolder,
    private readonly modes: QcModes,
    private readonly table: StepTable,
    private readonly waivers: Waivers = {},
  ) {}

  /** Every step as it stands now, by this run's results and earlier ones. */
  steps(): Promise<JudgedStep[]> {
    return judgeSteps(this.modes, this.folder.state, this.table)
  }

  /** A failure is waived by the request, or by a sign-off that holds and that accepted these very failures. */
  async ofReport(report: GateReport): Promise<GateVerdict> {
    if (report.pass) return { state: 'passed' }
    const reason = reasonFor(this.waivers, report.gate, waivableFault(report)) ?? (await this.signedReason(report))
    if (reason) return { state: 'waived', reason }
    return { state: 'failed', reason: this.waivers[report.gate] && 'this is not the fault that was waived' }
  }

  /** Lists the gates before a partial run that fail on its inputs. Their failures count as this run's too. */
  async earlierFailures({ partial }: RunSummary): Promise<{ step: StepResult; report?: GateReport }[]> {
    if (!partial) return []
    const failed = usualSteps(this.modes.light, await this.steps(), this.table).filter(
      ({ stage, state }) => state === 'failed' && STAGES.indexOf(stage) < STAGES.indexOf(partial.from),
    )
    return Promise.all(
      failed.map(async ({ id, kind, stage, group, record }) => {
        const report = await reportOf(this.folder.resolution.workDir, id, record)
        const { state, reason } = report ? await this.ofReport(report) : { state: 'failed' as const, reason: undefined }
        const why = reason ?? 'an earlier run found this on the same inputs'
        return { step: { id, kind, stage, group, state, reason: why, cached: true }, report }
      }),
    )
  }

  /** Whether a gate before the game's fails on these inputs in either QC mode. Only the request's own waiver lifts that. */
  async hasStandingFailure({ steps: ran }: RunSummary): Promise<boolean> {
    if (ran.some(({ state }) => state === 'failed')) return true
    const isWaived = (id: string): boolean =>
      id in this.waivers && ran.some((step) => step.id === id && step.state === 'waived')
    return (await this.steps()).some(({ id, group, state }) => group !== 'game' && state === 'failed' && !isWaived(id))
  }

  /** Notes the gates' verdicts on the shipped files, and gives what the run's verdict does not cover, as short phrases. */
  async conclude({ steps: ran, qc }: RunSummary): Promise<string[]> {
    const stateInRun = (id: string): string | undefined => ran.find((step) => step.id === id)?.state
    const steps = (await this.steps()).map(
      (step): JudgedStep => (stateInRun(step.id) === 'waived' ? { ...step, state: 'waived' } : step),
    )
    for (const { record } of steps) if (record) noteChecks(this.folder, record, checksOf(steps))

    const gates = usualSteps(this.modes.light, steps, this.table).filter(({ kind }) => kind === 'gate')
    // Gates that did not run because an earlier one failed are not mentioned.
    const hasStopped = qc?.gateStop && ran.some(({ state }) => state === 'failed')
    const unseen = (hasStopped ? [] : gates).filter(
      ({ id, group, record, isDeep }) =>
        stateInRun(id) === 'not-run' && (!record || (qc?.mode === 'deep' && group === 'mesh' && !isDeep)),
    )
    const elsewhere = gates.filter(({ id, state }) => state === 'failed' && stateInRun(id) !== 'failed')
    return [
      ...(gates.some(({ id }) => id === 'g5') ? [] : ['clipping not checked']),
      ...(unseen.length > 0 ? [`${unseen.map(({ id }) => stepLabel(id)).join(', ')} not checked`] : []),
      ...elsewhere.map(({ id, isDeep }) => `${stepLabel(id)} fails in ${isDeep ? 'deep QC' : 'another run'}`),
    ]
  }

  private async signedReason(report: GateReport): Promise<string | undefined> {
    const { gate } = report
    const { standingIn } = await import('../status/standing')
    const { holding, steps } = await standingIn(this.modes, this.folder.state, this.table)
    const [waiver, signed] = [holding?.waivers.find((one) => one.gate === gate), holding?.reports[gate]]
    if (!waiver || !signed) return undefined
    // Light QC samples other frames, so its failure counts as signed when the deep result of the same inputs is.
    const step = steps.find(({ id }) => id === gate)
    const deep = step?.isDeep ? await reportOf(this.folder.resolution.workDir, gate, step.record) : undefined
    const isSigned = [report, deep].some((one) => one && isDeepStrictEqual(failuresIn(one), failuresIn(signed)))
    return isSigned ? waiver.reason : undefined
  }
}

const failuresIn = ({ failures }: GateReport): unknown =>
  failures.map(({ part, frame, detail }) => [part, frame, detail])
