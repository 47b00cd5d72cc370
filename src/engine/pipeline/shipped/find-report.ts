import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { StepId } from '../../../shared/events'
import type { GateReport } from '../../../shared/reports'
import { namesIn } from '../../io/files/atomic'
import { markFile } from '../../io/files/file-mark'
import { reportFile, type StepRecord } from '../../project/work/work-state'

/**
 * The folder, relative to the work folder, that holds a gate's report with this hash: the work folder itself, or that
 * of a past run once a later one has replaced the report.
 */
export async function findReport(workDir: string, gate: StepId, sha256?: string | null): Promise<string | undefined> {
  if (!sha256) return undefined
  const runs = namesIn(join(workDir, 'runs')).map((id) => `runs/${id}/`)
  for (const folder of ['', ...runs.reverse()])
    if ((await markFile(join(workDir, folder, reportFile(gate)))).sha256 === sha256) return folder
  return undefined
}

export function reportHash(gate: StepId, record: StepRecord | undefined): string | null | undefined {
  return record?.outputs[reportFile(gate)]?.sha256
}

/** The report that a gate's record stands for, wherever it is kept. */
export async function reportOf(workDir: string, gate: StepId, record?: StepRecord): Promise<GateReport | undefined> {
  const folder = await findReport(workDir, gate, reportHash(gate, record))
  return folder === undefined ? undefined : JSON.parse(readFileSync(join(workDir, folder, reportFile(gate)), 'utf8'))
}
