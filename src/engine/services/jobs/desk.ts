/** The app's short errands. They read and hash files, so they run in a worker and leave the window's process free. */
import type { Candidate, Verdict } from '../../../shared/api/signoff'
import { compareRuns } from '../../../shared/compare-runs'
import { describeProblem, toProblem } from '../../../shared/errors'
import type { Waivers } from '../../../shared/events'
import { withOutcomes } from '../../../shared/step-outcome'
import type { Job } from '../../core/threads/job'
import { listRuns, readRun } from '../../pipeline/runner/history'
import { restoreBackup, restoreSignedOff } from '../../pipeline/signoff/restore'
import { reviewSignoff, signoffRun } from '../../pipeline/signoff/review'
import { signOff } from '../../pipeline/signoff/sign-off'
import { garmentStatus } from '../../pipeline/status/garment-status'
import { listGarments } from '../../pipeline/status/list-garments'
import { resolveConfig } from '../../project/config/resolve'
import { listBackups } from '../../project/work/backups'
import { listConfigs } from '../../project/workspace/list-configs'

const reasonsOf = (waivers: Candidate['waivers']): Waivers =>
  Object.fromEntries(waivers.map(({ gate, reason }) => [gate, reason]))

async function verdictOf(workspace: string, { configPath, waivers: given }: Candidate): Promise<Verdict> {
  try {
    const ref = { configPath, workspace }
    const faults = (await reviewSignoff(ref)).blockers
    const waivers = given.filter(({ gate, fault }) => faults.some((one) => one.gate === gate && one.message === fault))
    const blockers = waivers.length > 0 ? (await reviewSignoff(ref, reasonsOf(waivers))).blockers : faults
    return { configPath, waivers, blockers, needsRun: blockers.length > 0 && blockers.every((one) => one.needsRun) }
  } catch (error) {
    return { configPath, waivers: [], blockers: [{ message: describeProblem(toProblem(error)) }], needsRun: false }
  }
}

async function sign(workspace: string, candidates: Candidate[], by: string, note: string): Promise<void> {
  const verdicts = await Promise.all(candidates.map((candidate) => verdictOf(workspace, candidate)))
  const garments = verdicts.map(({ configPath, waivers }) => ({ configPath, workspace, waivers: reasonsOf(waivers) }))
  await signOff({ garments, by, note })
}

/** The commonest first. */
async function wornBodies(workspace: string): Promise<string[]> {
  const counts = new Map<string, number>()
  for (const configPath of await listConfigs(workspace)) {
    const body = (await resolveConfig({ configPath, workspace }).catch(() => undefined))?.config.body
    if (body) counts.set(body, (counts.get(body) ?? 0) + 1)
  }
  return [...counts].sort(([, a], [, b]) => b - a).map(([body]) => body)
}

const errands = {
  wornBodies,
  listGarments,
  garmentStatus,
  listRuns,
  runLog(workDir: string, id: string) {
    const { log, summary } = readRun(workDir, id)
    return withOutcomes(log, summary.steps)
  },
  runFolder: (workDir: string, id: string) => readRun(workDir, id).folder,
  compare: (workDir: string, before: string, after: string) =>
    compareRuns(readRun(workDir, before), readRun(workDir, after)),
  signoffRun: (workspace: string, { configPath, waivers }: Candidate) =>
    signoffRun({ configPath, workspace }, reasonsOf(waivers)),
  verdictOf,
  sign,
  listBackups,
  restoreBackup,
  restoreSignedOff,
  writeSample: async (folder: string) => (await import('../sample/write-sample')).writeSampleWorkspace(folder),
}
export type Errands = typeof errands

export const job: Job<{ name: keyof Errands; args: unknown[] }, unknown> = async ({ name, args }) =>
  (errands[name] as (...args: unknown[]) => unknown)(...args)
