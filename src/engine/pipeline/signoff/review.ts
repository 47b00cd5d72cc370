import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { RunRequest, Waivers } from '../../../shared/events'
import type { GateId, GateReport } from '../../../shared/reports'
import type { Blocker, Waiver } from '../../../shared/signoff'
import type { GarmentRef } from '../../../shared/status'
import { stepLabel } from '../../../shared/steps'
import type { ResolveRequest } from '../../project/config/compose'
import { type Resolution, resolveConfig } from '../../project/config/resolve'
import { readWorkState, reportFile, type StepRecord, type WorkState } from '../../project/work/work-state'
import type { StepTable } from '../plan/entry'
import { planSteps, STEP_TABLE } from '../plan/plan'
import { StepCache } from '../plan/step-cache'
import { whyUnplaced } from '../shipped/place'
import { isInGameStep, skippedG6 } from './in-game'
import { blindSpots, signoffRange, waivableFault } from './rules'

export interface Review {
  /** None when the garment can be signed off. */
  blockers: Blocker[]
  /** The reasons that were needed, of those given. */
  waivers: Waiver[]
  reports: GateReport[]
  records: StepRecord[]
}

export function resolveDeep({ configPath, workspace, gameDir, gamesBeside }: ResolveRequest): Promise<Resolution> {
  return resolveConfig({ configPath, workspace, gameDir, gamesBeside, qc: 'deep' })
}

/** The run that a sign-off needs. It takes the drape as it stands: a new one would not be what the artist saw. */
export async function signoffRun(ref: GarmentRef, waivers?: Waivers): Promise<RunRequest> {
  const { configPath, workspace, gameDir } = ref
  const { to } = signoffRange(await resolveDeep(ref))
  return { configPath, workspace, gameDir, qc: 'deep', from: 'census', to, waivers }
}

/** What stands between a garment, as it was last run, and its sign-off. */
export async function reviewSignoff(ref: GarmentRef, waivers: Waivers = {}): Promise<Pick<Review, 'blockers'>> {
  const deep = await resolveDeep(ref)
  const { blockers } = await review(deep, readWorkState(deep.workDir), waivers, STEP_TABLE)
  return { blockers }
}

export async function review(deep: Resolution, state: WorkState, given: Waivers, table: StepTable): Promise<Review> {
  const result: Review = { blockers: [], waivers: [], reports: [], records: [] }
  const cache = new StepCache(deep, table, state.steps)
  for (const { id, kind, state: planned } of planSteps(deep, signoffRange(deep), table)) {
    if (planned !== 'pending') continue
    const record = state.steps[id]
    const isLight = kind === 'gate' && record?.key !== state.deepGates[id]?.key
    const why = isLight
      ? 'it last ran in light QC'
      : ((await cache.whyUnusable(id)) ?? (await whyUnplaced(deep, state, record)))
    if (why || !record) {
      // After a failed gate, the steps that it held back are no news.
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
  if (!deep.config.export) result.blockers.push({ message: 'Nothing is exported. Add an export block to the config.' })
  const g5 = result.reports.find((report) => report.gate === 'g5')
  result.blockers.push(...blindSpots(deep.config, g5).map((message) => ({ message })))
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

function waiveOrBlock({ waivers, blockers }: Review, blocker: Blocker & { gate: GateId }, given: Waivers): void {
  const { gate, message: fault } = blocker
  const reason = given[gate]?.trim()
  if (reason) waivers.push({ gate, reason, fault })
  else blockers.push(blocker)
}
