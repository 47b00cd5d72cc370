/** Matches waivers to faults. A waiver covers only the fault that its author saw. */
import { faultsOf } from '../../../shared/advice'
import type { Waivers } from '../../../shared/events'
import { verifyMetrics } from '../../../shared/game'
import type { GateId, GateReport } from '../../../shared/reports'
import type { WaiverId } from '../../../shared/signoff'
import { STEPS, stepLabel } from '../../../shared/steps'
import type { Resolution } from '../../project/config/resolve'
import { readWorkState, type WorkState } from '../../project/work/work-state'
import { reportOf } from '../shipped/find-report'
import { skippedG6 } from './in-game'
import { concernFaults } from './rules'

/** Describes the failures that a waiver would have to accept: the worst frame of each part and cause. */
export function waivableFault(report: GateReport): string | undefined {
  const caveats = verifyMetrics(report)?.capture.caveats ?? []
  if (report.pass) return caveats.length > 0 ? `G6 proves too little. ${caveats.join(' ')}` : undefined
  const faults = faultsOf(report).map(({ failures: [worst, ...more] }) => {
    const place = [worst.part, worst.frame].filter(Boolean).join(', ')
    return `${place}: ${worst.detail}${more.length > 0 ? ` (and ${more.length} more)` : ''}`
  })
  return `${stepLabel(report.gate)} failed${faults.length > 0 ? `: ${faults.join('; ')}` : '.'}`
}

/** The reason for which `fault` is accepted, if one was given for it. */
export function reasonFor(waivers: Waivers | undefined, id: WaiverId, fault: string | undefined): string | undefined {
  const given = waivers?.[id]
  if (typeof given !== 'object') return given?.trim() || undefined
  return (given.fault === fault && given.reason.trim()) || undefined
}

/**
 * Ties each reason that names no fault to the last warning or deep failure of its kind, so that repeating a command
 * after a change does not accept a new fault. A failure in the game gives other figures each time, so its reason
 * stays untied.
 */
export async function tiedToSeenFaults(deep: Resolution, waivers: Waivers): Promise<Waivers> {
  const { workDir } = deep
  const state = readWorkState(workDir)
  const { steps, deepGates } = state
  const tied = { ...waivers }
  for (const { gate, message: fault } of concernFaults(
    deep,
    STEPS.flatMap(({ id }) => steps[id] ?? []),
  )) {
    const reason = waivers[gate]
    if (typeof reason === 'string') tied[gate] = { reason, fault }
  }
  for (const { id } of STEPS.filter(({ kind, group }) => kind === 'gate' && group !== 'game')) {
    const gate = id as GateId
    const reason = waivers[gate]
    if (typeof reason !== 'string') continue
    const report = await reportOf(workDir, gate, deepGates[gate])
    const fault = report && waivableFault(report)
    if (fault) tied[gate] = { reason, fault }
  }
  if (typeof waivers.g6 === 'string') {
    const fault = await whyUnverified(workDir, state)
    if (fault) tied.g6 = { reason: waivers.g6, fault }
  }
  return tied
}

/** The fault of a G6 that found no failure, but was skipped or proved too little. */
async function whyUnverified(workDir: string, state: WorkState): Promise<string | undefined> {
  const skipped = skippedG6(state)
  if (!skipped.needsRun) return skipped.message
  const report = await reportOf(workDir, 'g6', state.deepGates.g6)
  return report?.pass ? waivableFault(report) : undefined
}
