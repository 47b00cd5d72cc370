import { randomUUID } from 'node:crypto'
import type { RunRequest, RunSummary } from '../../../shared/events'

/**
 * Runs garments so that a set is verified whole: all go as far as `import` before any is verified, and the verify runs
 * share their captures. Like `runAll`, it returns a summary for each request that was run.
 */
export async function runSetsTogether<Request extends RunRequest>(
  requests: Request[],
  runAll: (requests: Request[]) => Promise<RunSummary[]>,
): Promise<RunSummary[]> {
  const verifying = requests.filter(({ from, to }) => (to ?? from) === 'verify')
  if (verifying.length < 2) return runAll(requests)
  const early = requests.filter(({ from }) => from !== 'verify')
  const before = await runAll(
    early.map((request) => (request.to === 'verify' ? { ...request, to: 'import' } : request)),
  )
  if (before.length < early.length || before.some(({ status }) => status === 'cancelled')) return before
  const summaryOf = (summaries: RunSummary[], { configPath }: Request): RunSummary | undefined =>
    summaries.find((summary) => summary.configPath === configPath)
  const batch = randomUUID()
  const ready = verifying.filter((request) => !hasStopped(summaryOf(before, request)))
  const after = await runAll(ready.map((request) => ({ ...request, batch, from: 'verify', to: 'verify' })))
  return requests.flatMap((request) => joined(summaryOf(before, request), summaryOf(after, request)) ?? [])
}

function hasStopped(summary: RunSummary | undefined): boolean {
  return summary?.status === 'error' || (summary?.status === 'failed' && Boolean(summary.qc?.gateStop))
}

/** Joins the summaries of a garment's run up to `import` and of its verify run. */
function joined(first?: RunSummary, second?: RunSummary): RunSummary | undefined {
  if (!first || !second) return first ?? second
  const worse = second.exitCode > first.exitCode || first.status === 'passed' ? second : first
  const steps = first.steps.map((step, index) => (step.stage === 'verify' ? (second.steps[index] ?? step) : step))
  return { ...worse, steps, outputs: first.outputs, ms: first.ms + second.ms }
}
