import type { StepIdentity } from '../../../shared/events'
import type { StepStatus } from '../../../shared/status'
import { STEPS } from '../../../shared/steps'
import type { Resolution } from '../../project/config/resolve'
import type { StepRecord, WorkState } from '../../project/work/work-state'
import type { StepTable } from '../plan/entry'
import { StepCache } from '../plan/step-cache'
import { whyUnplaced } from '../shipped/place'

/** `isDeep` marks a gate whose deep verdict is up to date. */
export type JudgedStep = StepStatus & { isDeep?: boolean }

/** Judges each step's record against the config in both QC modes. Without `deep`, there has been no deep run. */
export async function judgeSteps(
  { light, deep }: { light: Resolution; deep?: Resolution },
  state: WorkState,
  table: StepTable,
): Promise<JudgedStep[]> {
  const inLight = new StepCache(light, table, state.steps)
  const inDeep = deep && new StepCache(deep, table, { ...state.steps, ...state.deepGates })
  const latest = (state.lastRun?.qc?.mode === 'deep' && inDeep) || inLight

  async function judge(step: StepIdentity): Promise<JudgedStep> {
    const { id } = step
    const skipped = table[id]?.skip?.(light)
    if (skipped) return { ...step, state: 'skipped', reason: skipped }
    if (state.error?.step === id && !(await latest.whyChanged(id, state.error)))
      return { ...step, state: 'error', problem: state.error.problem }
    const record = state.steps[id]
    if (!record) return { ...step, state: 'not-run' }
    const reason = await (step.kind === 'gate' ? inLight : latest).whyStale(id)
    if (step.kind === 'stage') return judgeStage(step, record, reason)
    const deepRecord = state.deepGates[id] && inDeep && !(await inDeep.whyStale(id)) ? state.deepGates[id] : undefined
    const current = [deepRecord, reason ? undefined : record].filter((candidate) => candidate !== undefined)
    if (current.length === 0) return { ...step, state: 'stale', reason, ms: record.ms }
    const verdict = current.every(({ pass }) => pass) ? 'passed' : 'failed'
    return { ...step, state: verdict, ms: record.ms, isDeep: deepRecord !== undefined }
  }

  async function judgeStage(step: StepIdentity, record: StepRecord, stale?: string): Promise<JudgedStep> {
    const mustBePlaced = state.lastRun?.trigger !== 'watcher'
    const reason = stale ?? (mustBePlaced ? await whyUnplaced(light, state, record) : undefined)
    return { ...step, state: reason ? 'stale' : 'passed', reason, ms: record.ms }
  }

  const steps: JudgedStep[] = []
  for (const step of STEPS) steps.push(await judge(step))
  return steps
}
