/** One of the studio's `gates/*.py`. Its verdict counts only if its exit code and a freshly written report agree. */

import { join, resolve } from 'node:path'
import { valueAt } from '../../../shared/config/json'
import type { Config } from '../../../shared/config/schema'
import { EXIT } from '../../../shared/events'
import type { GateId, GateReport } from '../../../shared/reports'
import { STEPS, stepLabel } from '../../../shared/steps'
import { portablePath } from '../../io/files/portable-path'
import { snapshotPath } from '../../project/work/find-snapshot'
import { listedArtifacts, readGateReport } from '../../project/work/gate-report'
import type { Gate, StepContext } from '../../project/work/step-context'
import { reportFile } from '../../project/work/work-state'
import { withAllExpanded } from './expand-all'
import { runStudioScript, type StudioCall, scriptFault } from './run-script'

function kindOf({ gates }: Config, gate: GateId): 'plain' | 'blender' {
  const isSweep = gate === 'g3' || gate === 'g5'
  return gates?.[gate]?.kind ?? (isSweep ? (gates?.g5?.kind ?? 'blender') : 'plain')
}

/** Returns the `--snapshot` flag if the snapshot is not the one that the script finds in `resolved.json`. */
function snapshotFlag({ resolution: { resolved } }: StudioCall, context: StepContext): string[] {
  const path = snapshotPath(context)
  const named = valueAt(resolved, ['expect', 'drape', 'snapshot']) ?? valueAt(resolved, ['md', 'snapshot'])
  return path === named ? [] : ['--snapshot', path]
}

export function studioGate(call: StudioCall, gate: GateId): Gate {
  return async (context) => {
    const { script } = call
    const flags = gate === 'g3' ? ['--rest'] : gate === 'g1' ? snapshotFlag(call, context) : []
    const args = ['--config', context.resolvedPath, '--work', context.workDir, ...flags]
    const config = gate === 'g5' ? await withAllExpanded(context, call.resolution.resolved) : undefined
    const result = await runStudioScript(context, { script, kind: kindOf(context.config, gate), args, config })
    const { exitCode, written } = result
    const fault = (what: string): Error =>
      scriptFault(script, `${stepLabel(gate)} ended with code ${exitCode}${what}`, result)
    if (exitCode !== EXIT.pass && exitCode !== EXIT.gateFailed) throw fault(', so it could not check the garment')
    if (!written.includes(reportFile(gate))) throw fault(` but wrote no ${reportFile(gate)}`)
    const report = readGateReport(join(context.workDir, reportFile(gate)))
    if (!report) throw fault(`, but ${reportFile(gate)} is not a gate's report`)
    if (report.pass !== (exitCode === EXIT.pass)) throw fault(`, but its report says "pass": ${report.pass}`)
    const [{ stage }] = STEPS.filter(({ id }) => id === gate)
    const artifacts = await adoptArtifacts(context, listedArtifacts(report), written)
    return { ...report, gate, checked_at_stage: stage, artifacts } satisfies GateReport
  }
}

/** Keeps the artifacts that this run wrote in the work folder. An older picture would show an earlier garment. */
async function adoptArtifacts(context: StepContext, listed: string[], written: string[]): Promise<string[]> {
  const { workDir } = context
  const paths = listed.map((path) => portablePath(workDir, resolve(workDir, path.replaceAll('\\', '/'))))
  const fresh = paths.filter((path) => written.includes(path))
  for (const path of paths)
    if (fresh.includes(path)) await context.adopt(path)
    else context.log('warn', `The report lists ${path}, which the gate did not write to the work folder.`)
  return fresh
}
