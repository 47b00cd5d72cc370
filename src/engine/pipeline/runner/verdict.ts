/** Weighs a run's gates against the waivers, and against what other runs found on the same inputs. */
import { isDeepStrictEqual } from 'node:util'
import type { RunRequest, RunSummary, StepResult } from '../../../shared/events'
import type { GateReport } from '../../../shared/reports'
import { STAGES } from '../../../shared/reports'
import { stepLabel } from '../../../shared/steps'
import { reportOf } from '../shipped/find-report'
import type { JudgedStep } from '../shipped/step-status'
import { reasonFor, waivableFault } from '../signoff/waivers'
import type { Standing } from '../status/standing'

export type GateVerdict = Pick<StepResult, 'state' | 'reason'>

/** A failure is waived by the request, or by a sign-off that holds and that accepted these very failures. */
export async function gateVerdict(
  report: GateReport,
  { waivers }: RunRequest,
  standing: () => Promise<Standing>,
): Promise<GateVerdict> {
  if (report.pass) return { state: 'passed' }
  const reason =
    reasonFor(waivers, report.gate, waivableFault(report)) ?? (await signedReason(report, await standing()))
  if (reason) return { state: 'waived', reason }
  return { state: 'failed', reason: waivers?.[report.gate] && 'this is not the fault that was waived' }
}

async function signedReason(report: GateReport, { holding, steps, light }: Standing): Promise<string | undefined> {
  const { gate } = report
  const [waiver, signed] = [holding?.waivers.find((one) => one.gate === gate), holding?.reports[gate]]
  if (!waiver || !signed) return undefined
  const details = ({ failures }: GateReport): unknown =>
    failures.map(({ part, frame, detail }) => [part, frame, detail])
  // Light QC samples other frames, so its failure counts as signed when the deep result of the same inputs is.
  const step = steps.find(({ id }) => id === gate)
  const deep = step?.isDeep ? await reportOf(light.workDir, gate, step.record) : undefined
  return [report, deep].some((one) => one && isDeepStrictEqual(details(one), details(signed)))
    ? waiver.reason
    : undefined
}

/** The gates before a partial run that fail on its inputs. Their failure stands, and is this run's too. */
export function earlierFailures({ usualSteps }: Standing, summary: RunSummary): JudgedStep[] {
  const first = STAGES.indexOf(summary.partial?.from ?? STAGES[0])
  return usualSteps.filter(({ stage, record }) => STAGES.indexOf(stage) < first && record?.pass === false)
}

/** What the verdict does not cover, as short phrases. */
export function uncheckedBy({ usualSteps }: Standing, { steps: ran, qc }: RunSummary): string[] {
  const stateInRun = (id: string): string | undefined => ran.find((step) => step.id === id)?.state
  const gates = usualSteps.filter(({ kind }) => kind === 'gate')
  // After a failure, the gates that it held back are no news.
  const hasStopped = qc?.gateStop && ran.some(({ state }) => state === 'failed')
  const unseen = (hasStopped ? [] : gates).filter(
    ({ id, record, isDeep }) => stateInRun(id) === 'not-run' && (!record || (qc?.mode === 'deep' && !isDeep)),
  )
  const elsewhere = gates.filter(
    ({ id, state }) => state === 'failed' && ['passed', 'not-run'].includes(stateInRun(id) ?? ''),
  )
  const labels = (steps: JudgedStep[]): string => steps.map(({ id }) => stepLabel(id)).join(', ')
  return [
    ...(gates.some(({ id }) => id === 'g5') ? [] : ['clipping not checked']),
    ...(unseen.length > 0 ? [`${labels(unseen)} not checked`] : []),
    ...elsewhere.map(({ id, isDeep }) => `${stepLabel(id)} fails in ${isDeep ? 'deep QC' : 'another run'}`),
  ]
}
