/** All that is known of a garment's present inputs: its steps, its sign-off and what is shipped. */

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { clipCoverage } from '../../../shared/clip-coverage'
import type { Shipped } from '../../../shared/shipped'
import type { SignoffStatus } from '../../../shared/signoff'
import type { FileMark } from '../../io/files/file-mark'
import type { ResolveRequest } from '../../project/config/compose'
import { type Resolution, resolveConfig } from '../../project/config/resolve'
import { readWorkState, type WorkState } from '../../project/work/work-state'
import type { StepTable } from '../plan/entry'
import { STEP_TABLE } from '../plan/plan'
import { readShipped } from '../shipped/shipped'
import { readRecord, recordPath, type SignoffRecord } from '../shipped/signoff-record'
import { type JudgedStep, judgeSteps, type QcModes, usualSteps } from '../shipped/step-status'
import { resolveDeep } from '../signoff/review'
import { signoffStatus } from '../signoff/validity'

export interface Standing {
  light: Resolution
  /** The config in deep QC. It is absent until there has been a deep run or a sign-off. */
  deep?: Resolution
  state: WorkState
  /** Every step, judged with the waivers of a sign-off that holds. */
  steps: JudgedStep[]
  /** The steps that a run with no range performs. */
  usualSteps: JudgedStep[]
  record?: SignoffRecord
  signoff?: SignoffStatus
  /** The record, while the sign-off holds. */
  holding?: SignoffRecord
  shipped: Shipped
}

/**
 * Gathers a garment's standing. It reads only files that were touched, and writes nothing. `state` replaces the work
 * folder's state.
 */
export async function standingOf(
  { configPath, workspace, gameDir, gamesBeside }: ResolveRequest,
  { table = STEP_TABLE, state: given }: { table?: StepTable; state?: WorkState } = {},
): Promise<Standing> {
  const ref = { configPath, workspace, gameDir, gamesBeside }
  const light = await resolveConfig({ ...ref, qc: 'light' })
  const state = given ?? readWorkState(light.workDir)
  const hasDeep = state.lastRun?.qc?.mode === 'deep' || Object.keys(state.deepGates).length > 0
  const deep = hasDeep || existsSync(recordPath(light)) ? await resolveDeep(ref) : undefined
  return standingIn({ light, deep }, state, table)
}

export async function standingIn({ light, deep }: QcModes, state: WorkState, table: StepTable): Promise<Standing> {
  const stored = readRecord(light)
  const record = stored === 'damaged' ? undefined : stored
  const judged = deep && stored && (await signoffStatus(deep, stored, knownMarks(light, state)))
  const signoff = judged && {
    ...judged,
    warnings: record?.warnings,
    clipCoverage: clipCoverage(record?.reports.g5?.metrics),
  }
  const holding = signoff?.voidReasons.length === 0 ? record : undefined
  const steps = (await judgeSteps({ light, deep }, state, table)).map((step): JudgedStep => {
    // A waiver of a gate that was skipped, or that proved too little, does not cover a failure.
    const waiver =
      step.state === 'failed' &&
      holding?.waivers.find(({ gate }) => gate === step.id && holding.reports[gate]?.pass === false)
    return waiver ? { ...step, state: 'waived', reason: waiver.reason } : step
  })
  const shipped = await readShipped(light, state, steps, record && { record, holds: holding !== undefined })
  return { light, deep, state, steps, usualSteps: usualSteps(light, steps, table), record, signoff, holding, shipped }
}

/** What the cache knows of the garment's inputs and placed files, by absolute path. */
export function knownMarks({ workspace, workDir }: Resolution, state: WorkState): Map<string, FileMark> {
  const inputs: Record<string, FileMark> = {}
  for (const basis of [state.error, ...Object.values(state.deepGates), ...Object.values(state.steps)])
    Object.assign(inputs, basis?.inputs)
  const placed = Object.entries(state.written).filter(([path]) => path.startsWith('../'))
  return new Map([
    ...Object.entries(inputs).map(([path, mark]) => [resolve(workspace, path), mark] as const),
    ...placed.map(([path, mark]) => [resolve(workDir, path), mark] as const),
  ])
}
