import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { RunRequest, Waivers } from '../../../shared/events'
import type { GateId, GateReport } from '../../../shared/reports'
import type { Blocker, Waiver, WaiverId } from '../../../shared/signoff'
import type { GarmentRef } from '../../../shared/status'
import { stepLabel } from '../../../shared/steps'
import type { ResolveRequest } from '../../project/config/compose'
import { type Resolution, resolveConfig } from '../../project/config/resolve'
import { readWorkState, reportFile, type StepRecord, type WorkState } from '../../project/work/work-state'
import type { StepTable } from '../plan/entry'
import { planSteps, STEP_TABLE } from '../plan/plan'
import { StepCache } from '../plan/step-cache'
import { readShipped } from '../shipped/shipped'
import { judgeSteps } from '../shipped/step-status'
import { isInGameStep, skippedG6 } from './in-game'
import { blindSpots, concernFaults, signoffRange, unexportedInner } from './rules'
import { reasonFor, waivableFault } from './waivers'

export interface Review {
  /** What prevents the sign-off. It is empty when the garment can be signed off. */
  blockers: Blocker[]
  /** Those of the given waivers that were needed. */
  waivers: Waiver[]
  reports: GateReport[]
  records: StepRecord[]
}

export function resolveDeep({ configPath, workspace, gameDir, gamesBeside }: ResolveRequest): Promise<Resolution> {
  return resolveConfig({ configPath, workspace, gameDir, gamesBeside, qc: 'deep' })
}

/**
 * Builds the run that a sign-off needs. It drapes only if it must, since a new drape might not be the one that the
 * artist saw.
 */
export async function signoffRun(ref: GarmentRef, waivers?: Waivers, table = STEP_TABLE): Promise<RunRequest> {
  const { configPath, workspace, gameDir } = ref
  const deep = await resolveDeep(ref)
  const { from, to } = signoffRange(deep)
  const cache = new StepCache(deep, table, readWorkState(deep.workDir).steps)
  let mustDrape = false
  for (const { id, group, state } of planSteps(deep, { from, to }, table))
    mustDrape ||= group === 'pattern' && state === 'pending' && (await cache.whyUnusable(id)) !== undefined
  return { configPath, workspace, gameDir, qc: 'deep', from: mustDrape ? from : 'census', to, waivers }
}

/** What stands between a garment, as it was last run, and its sign-off. */
export async function reviewSignoff(
  ref: GarmentRef,
  given: Waivers = {},
): Promise<Pick<Review, 'blockers' | 'waivers'>> {
  const deep = await resolveDeep(ref)
  const { blockers, waivers } = await review(deep, readWorkState(deep.workDir), given, STEP_TABLE)
  return { blockers, waivers }
}

export async function review(deep: Resolution, state: WorkState, given: Waivers, table: StepTable): Promise<Review> {
  const result: Review = { blockers: [], waivers: [], reports: [], records: [] }
  const cache = new StepCache(deep, table, state.steps)
  const shipped = await readShipped(deep, state, await judgeSteps({ light: deep, deep }, state, table))
  for (const { id, kind, group, state: planned } of planSteps(deep, signoffRange(deep), table)) {
    if (planned !== 'pending') continue
    const record = state.steps[id]
    const isLight = kind === 'gate' && group !== 'pattern' && record?.key !== state.deepGates[id]?.key
    const why = isLight ? 'it last ran in light QC' : await cache.whyUnusable(id)
    if (why || !record) {
      // After a failed gate, the steps that did not run because of it are not listed.
      if (result.blockers.length > 0) break
      if (isInGameStep(id)) waiveOrBlock(result, skippedG6(state), given)
      else
        result.blockers.push({
          message: `Run deep QC first. ${stepLabel(id)} is not up to date: ${why}.`,
          needsRun: true,
        })
      break
    }
    result.records.push(record)
    if (kind === 'gate') judge(result, readReport(deep, id as GateId), given)
  }
  if (result.blockers.length === 0 && deep.config.export && shipped.whyNotCurrent)
    result.blockers.push({ message: `Run deep QC first. ${shipped.whyNotCurrent}`, needsRun: true })
  for (const fault of concernFaults(deep, result.records))
    if (!result.blockers.some(({ needsRun }) => needsRun)) waiveOrBlock(result, fault, given)
  if (!deep.config.export) result.blockers.push({ message: 'Nothing is exported. Add an export block to the config.' })
  const g5 = result.reports.find((report) => report.gate === 'g5')
  const unwaivable = [...blindSpots(deep.config, g5), ...unexportedInner(deep, result.records)]
  result.blockers.push(...unwaivable.map((message) => ({ message })))
  return result
}

function readReport({ workDir }: Resolution, gate: GateId): GateReport {
  return JSON.parse(readFileSync(join(workDir, reportFile(gate)), 'utf8'))
}

function judge(result: Review, report: GateReport, given: Waivers): void {
  const message = waivableFault(report)
  result.reports.push(report)
  if (message) waiveOrBlock(result, { gate: report.gate, message }, given)
}

function waiveOrBlock({ waivers, blockers }: Review, blocker: Blocker & { gate: WaiverId }, given: Waivers): void {
  const { gate, message: fault } = blocker
  const reason = reasonFor(given, gate, fault)
  if (reason) waivers.push({ gate, reason, fault })
  else blockers.push(blocker)
}
