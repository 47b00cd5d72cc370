import type { StepIdentity } from '../../../shared/events'
import type { InputChange, StepStatus } from '../../../shared/status'
import { replacedBy, STEPS } from '../../../shared/steps'
import { portablePath } from '../../io/files/portable-path'
import type { Resolution } from '../../project/config/resolve'
import type { StepRecord, WorkState } from '../../project/work/work-state'
import type { StepTable } from '../plan/entry'
import { planSteps, stageRange } from '../plan/plan'
import { StepCache } from '../plan/step-cache'
import { reportHash } from './find-report'
import { isPlaced, outputsOf } from './place'

export interface JudgedStep extends StepStatus {
  /**
   * The result for the present inputs, if there is one. If a gate has one in each QC mode, a failure is preferred, then
   * the deep one.
   */
  record?: StepRecord
  /** The gate's deep verdict is up to date. */
  isDeep?: boolean
  /** The gate's latest report, in either QC mode, describes the present inputs. */
  isReportCurrent?: boolean
  /** For a stale step: what has changed among the things that it read itself. */
  changes?: InputChange[]
}

/** A config resolved for each QC mode. `deep` may be left out where there is no deep result to judge. */
export interface QcModes {
  light: Resolution
  deep?: Resolution
}

/** Selects the steps that a run with no range performs, less previews, which give no verdict. */
export function usualSteps(light: Resolution, steps: JudgedStep[], table: StepTable): JudgedStep[] {
  const planned = planSteps(light, stageRange(light, {}), table)
  return steps.filter(({ previewOf }, index) => planned[index].state === 'pending' && !previewOf)
}

/** Judges each step's record against the config in both QC modes. */
export async function judgeSteps({ light, deep }: QcModes, state: WorkState, table: StepTable): Promise<JudgedStep[]> {
  const inLight = new StepCache(light, table, state.steps)
  const inDeep = deep && new StepCache(deep, table, { ...state.steps, ...state.deepGates })
  const latest = (state.lastRun?.qc?.mode === 'deep' && inDeep) || inLight

  async function judge(step: StepIdentity): Promise<JudgedStep> {
    const { id } = step
    const skipped = step.previewOf ? replacedBy(step.previewOf) : table[id]?.skip?.(light)
    if (skipped) return { ...step, state: 'skipped', reason: skipped }
    if (state.error?.step === id && !(await latest.whyChanged(id, state.error)))
      return { ...step, state: 'error', problem: state.error.problem }
    const record = state.steps[id]
    if (!record) return { ...step, state: 'not-run' }
    const reason = await (step.kind === 'gate' ? inLight : latest).whyStale(id)
    if (step.kind === 'stage') return judgeStage(step, record, reason)
    const deepRecord = state.deepGates[id] && inDeep && !(await inDeep.whyStale(id)) ? state.deepGates[id] : undefined
    const current = [deepRecord, reason ? undefined : record].filter((candidate) => candidate !== undefined)
    if (current.length === 0) {
      // A deep result is compared with deep QC's settings, or the mode itself would be named as a change.
      const cache = (state.deepGates[id]?.key === record.key && inDeep) || inLight
      const changes = await cache.allChanges(id, record)
      return { ...step, state: 'stale', reason: (await cache.whyStale(id)) ?? reason, changes, ms: record.ms }
    }
    const deciding = current.find(({ pass }) => !pass) ?? current[0]
    const verdict = deciding.pass ? 'passed' : 'failed'
    const isReportCurrent = current.some((one) => reportHash(id, one) === reportHash(id, record))
    return {
      ...step,
      state: verdict,
      ms: record.ms,
      record: deciding,
      isDeep: deepRecord !== undefined,
      isReportCurrent,
    }
  }

  async function judgeStage(step: StepIdentity, record: StepRecord, stale?: string): Promise<JudgedStep> {
    const reason = stale ?? (step.group === 'pattern' ? await whyUnplaced(record) : undefined)
    return reason
      ? { ...step, state: 'stale', reason, changes: await latest.allChanges(step.id, record), ms: record.ms }
      : { ...step, state: 'passed', ms: record.ms, record }
  }

  /**
   * Says why a step's placed file, such as a drape's snapshot, is not as it left it. `readShipped` judges the files in
   * `out_dir`.
   */
  async function whyUnplaced(record: StepRecord): Promise<string | undefined> {
    for (const output of state.lastRun?.trigger === 'watcher' ? [] : outputsOf(light, record))
      if (!(await isPlaced(light.workDir, state, output)))
        return `${portablePath(light.workspace, output.to)} is not the file that it made`
    return undefined
  }

  const steps: JudgedStep[] = []
  for (const step of STEPS) steps.push(await judge(step))
  return steps
}
