/** Matches waivers to faults. A waiver covers only the fault that its author saw. */
import { faultsOf } from '../../../shared/advice'
import type { Waivers } from '../../../shared/events'
import { verifyMetrics } from '../../../shared/game'
import type { GateId, GateReport } from '../../../shared/reports'
import type { WaiverId } from '../../../shared/signoff'
import { STEPS, stepLabel } from '../../../shared/steps'
import type { Resolution } from '../../project/config/resolve'
import { readWorkState } from '../../project/work/work-state'
import { reportOf } from '../shipped/find-report'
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
 * after a change does not accept a new fault. The game's gates give other figures each time, so their reasons stay
 * untied.
 */
export async function tiedToSeenFaults(deep: Resolution, waivers: Waivers): Promise<Waivers> {
  const { workDir } = deep
  const { steps, deepGates } = readWorkState(workDir)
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
  return tied
}
