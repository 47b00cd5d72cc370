/**
 * Status, history and sign-off for the app. These jobs read and hash files, so they run in a worker and leave the
 * window's process free.
 */
import type { SignoffCandidate, SignoffReview } from '../../../shared/api/signoff'
import { compareRuns } from '../../../shared/compare-runs'
import { describeProblem, toProblem } from '../../../shared/errors'
import type { Waivers } from '../../../shared/events'
import type { GarmentRef } from '../../../shared/status'
import { withOutcomes } from '../../../shared/step-outcome'
import { listRuns, readRun } from '../../pipeline/runner/history'
import { restoreBackup, restoreSignedOff } from '../../pipeline/signoff/restore'
import { reviewSignoff, signoffRun } from '../../pipeline/signoff/review'
import { signOff } from '../../pipeline/signoff/sign-off'
import { garmentStatus } from '../../pipeline/status/garment-status'
import { listGarments } from '../../pipeline/status/list-garments'
import { resolveConfig } from '../../project/config/resolve'
import { listBackups } from '../../project/work/backups'
import { listConfigs } from '../../project/workspace/list-configs'

type InWorkspace<Request> = Request & { workspace: string }
type RunRef = { workDir: string; id: string }

const byId = (waivers: SignoffCandidate['waivers']): Waivers =>
  Object.fromEntries(waivers.map(({ gate, ...waiver }) => [gate, waiver]))

async function verdictOf({
  workspace,
  configPath,
  waivers: given,
}: InWorkspace<SignoffCandidate>): Promise<SignoffReview> {
  try {
    const { blockers, waivers } = await reviewSignoff({ configPath, workspace }, byId(given))
    return { configPath, waivers, blockers, needsRun: blockers.length > 0 && blockers.every((one) => one.needsRun) }
  } catch (error) {
    return { configPath, waivers: [], blockers: [{ message: describeProblem(toProblem(error)) }], needsRun: false }
  }
}

async function sign(request: InWorkspace<{ candidates: SignoffCandidate[]; by: string; note: string }>): Promise<void> {
  const { workspace, candidates, by, note } = request
  const garments = candidates.map(({ configPath, waivers }) => ({ configPath, workspace, waivers: byId(waivers) }))
  await signOff({ garments, by, note })
}

/** The bodies that the workspace's garments are worn on, the commonest first. */
async function wornBodies(workspace: string): Promise<string[]> {
  const counts = new Map<string, number>()
  for (const configPath of await listConfigs(workspace)) {
    const body = (await resolveConfig({ configPath, workspace }).catch(() => undefined))?.config.body
    if (body) counts.set(body, (counts.get(body) ?? 0) + 1)
  }
  return [...counts].sort(([, a], [, b]) => b - a).map(([body]) => body)
}

export const RECORD_JOBS = {
  wornBodies,
  listGarments: (workspace: string) => listGarments(workspace),
  garmentStatus: (ref: GarmentRef) => garmentStatus(ref),
  listRuns,
  runLog({ workDir, id }: RunRef) {
    const { log, summary } = readRun(workDir, id)
    return withOutcomes(log, summary.steps)
  },
  runFolder: ({ workDir, id }: RunRef) => readRun(workDir, id).folder,
  compareRuns: ({ workDir, before, after }: { workDir: string; before: string; after: string }) =>
    compareRuns(readRun(workDir, before), readRun(workDir, after)),
  signoffRun: ({ workspace, configPath, waivers }: InWorkspace<SignoffCandidate>) =>
    signoffRun({ configPath, workspace }, byId(waivers)),
  verdictOf,
  sign,
  listBackups,
  restoreBackup: ({ ref, backupId }: { ref: GarmentRef; backupId: string }) => restoreBackup(ref, backupId),
  restoreSignedOff,
  writeSample: async (folder: string) => (await import('../sample/write-sample')).writeSampleWorkspace(folder),
}
