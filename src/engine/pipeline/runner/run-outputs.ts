/** Decides whether a run's files leave the work folder, and sends them. */
import { basename } from 'node:path'
import { toProblem } from '../../../shared/errors'
import type { RunRequest, RunSummary } from '../../../shared/events'
import type { WorkFolder } from '../../project/work/work-folder'
import type { StepRecord } from '../../project/work/work-state'
import { outputsOf, placeOutputs } from '../shipped/place'
import { retireLeftovers, ship, signedInTheWay } from '../shipped/ship'
import type { RunVerdicts } from './verdict'

const WATCHER_NOTE = 'A watcher started this run, so its files stay in the work folder.'

/** A pattern stage's pictures and files are placed at once, since the next step may read them. Gives their paths. */
export async function placePatternFiles(
  folder: WorkFolder,
  record: StepRecord,
  request: RunRequest,
): Promise<string[]> {
  const outputs = outputsOf(folder.resolution, record)
  if (outputs.length === 0 || request.trigger === 'watcher') return []
  await placeOutputs(folder, outputs)
  return outputs.map(({ to }) => to)
}

/** Ships the mesh stages' files, once their last gate has run. */
export async function shipMeshFiles(
  folder: WorkFolder,
  records: StepRecord[],
  { summary, request, verdicts }: { summary: RunSummary; request: RunRequest; verdicts: RunVerdicts },
): Promise<Pick<RunSummary, 'outputs' | 'withheld'>> {
  const exported = records.find((record) => record === folder.state.steps.export)
  const outputs = records.flatMap((record) => outputsOf(folder.resolution, record))
  if (outputs.length === 0) {
    const made = Object.keys(exported?.outputs ?? {}).filter((path) => path.startsWith('export/'))
    return { outputs: made.map((path) => folder.path(path)) }
  }
  const withheld = await whyWithheld()
  if (withheld) {
    folder.hooks.log?.(request.trigger === 'watcher' ? 'info' : 'warn', withheld)
    return { outputs: outputs.map(({ from }) => folder.path(from)), withheld }
  }
  try {
    await ship(folder, records, summary)
    if (exported) await retireLeftovers(folder, wantedPaths(folder))
  } catch (error) {
    // The error is recorded, so that the garment reads as failing, as it would if the stage itself had been refused.
    if (exported && !folder.hooks.signal?.aborted)
      folder.state.error = { ...exported, step: 'export', problem: toProblem(error) }
    throw error
  }
  return { outputs: outputs.map(({ to }) => to) }

  async function whyWithheld(): Promise<string | undefined> {
    if (request.trigger === 'watcher') return WATCHER_NOTE
    if (summary.qc?.gateStop && summary.steps.some(({ state, stage }) => stage === 'export' && state === 'failed'))
      return 'A gate failed, so the files stay in the work folder.'
    const signed = await signedInTheWay(folder, records, exported ? wantedPaths(folder) : undefined)
    if (signed.length === 0 || !(await verdicts.hasStandingFailure(summary))) return undefined
    const names = signed.map((path) => basename(path)).join(', ')
    return `A gate fails, so what is signed off was left alone: ${names}. This run's files are in the work folder.`
  }
}

/** Export's files, and those that a studio's bake placed in this run or an earlier one. */
function wantedPaths({ resolution, state: { steps } }: WorkFolder): string[] {
  return [steps.bake, steps.export].flatMap((record) =>
    record ? outputsOf(resolution, record).map(({ to }) => to) : [],
  )
}
