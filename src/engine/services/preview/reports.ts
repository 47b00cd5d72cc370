import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { GateId, GateReport, StageId } from '../../../shared/reports'
import type { GarmentRef } from '../../../shared/status'
import { findReport, reportHash } from '../../pipeline/shipped/find-report'
import { standingOf } from '../../pipeline/status/standing'
import { listedArtifacts, readGateReport } from '../../project/work/gate-report'

const FROM_RECORD = 'This report comes from the sign-off record. Run deep QC to see its frames and pictures.'

/**
 * Returns each gate's report on the present inputs, in the order that the gates run. If the latest report is of other
 * inputs or a lighter QC mode, one from a past run or the sign-off is used. An out-of-date report is returned only if
 * there is none better.
 */
export async function presentReports(ref: GarmentRef): Promise<GateReport[]> {
  const { light, steps, holding } = await standingOf(ref)
  const reports = steps
    .filter(({ kind }) => kind === 'gate')
    .map(async ({ id, stage, state, record }): Promise<GateReport[]> => {
      const gate = id as GateId
      const signed = holding?.reports[gate]
      const hashes = [reportHash(gate, record), signed?.sha256]
      // The sign-off's report is of the very files that ship, so only a new failure comes before it.
      if (signed && state !== 'failed') hashes.reverse()
      for (const hash of hashes) {
        const folder = await findReport(light.workDir, gate, hash)
        if (folder !== undefined) return readReport(light.workDir, folder, gate, stage)
      }
      if (signed) return [{ ...signed, artifacts: [], warnings: [...(signed.warnings ?? []), FROM_RECORD] }]
      return holding ? [] : readReport(light.workDir, '', gate, stage)
    })
  return (await Promise.all(reports)).flat()
}

/** Reads a report from `folder`. That and the returned pictures' paths are relative to the work folder. */
function readReport(workDir: string, folder: string, gate: GateId, stage: StageId): GateReport[] {
  const file = join(workDir, folder, 'qc', `${gate}.json`)
  if (!existsSync(file)) return []
  const report = readGateReport(file)
  if (!report)
    throw new InputError({
      file,
      message: 'The report cannot be read, or has no verdict.',
      fix: 'Run the garment again.',
    })
  const failures = report.failures.map((one) => (one.picture ? { ...one, picture: folder + one.picture } : one))
  const artifacts = listedArtifacts(report).map((path) => folder + path)
  return [{ ...report, failures, artifacts, gate, checked_at_stage: stage }]
}
