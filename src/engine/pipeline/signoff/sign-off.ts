import { resolve } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { SignoffRequest } from '../../../shared/signoff'
import { hashBytes } from '../../io/files/hash'
import { portableJson, portablePath } from '../../io/files/portable-path'
import { jsonText } from '../../io/files/stored'
import type { Resolution } from '../../project/config/resolve'
import { keepCopy } from '../../project/work/backups'
import { WorkFolder } from '../../project/work/work-folder'
import type { StepTable } from '../plan/entry'
import { STEP_TABLE } from '../plan/plan'
import { configHash, readRecord, recordPath, recordText, type SignoffRecord } from '../shipped/signoff-record'
import { isInGameStep } from './in-game'
import { type Review, resolveDeep, review } from './review'
import { portableText } from './rules'
import { signedFile } from './validity'

type Signer = Pick<SignoffRecord, 'by' | 'at' | 'note'>

/**
 * Signs off garments whose deep QC is up to date, and returns their records' paths. If anything blocks one of them,
 * it throws and none is signed. Each signed GLB is copied, so that it can be restored.
 */
export async function signOff(request: SignoffRequest, table: StepTable = STEP_TABLE): Promise<string[]> {
  const signer = { by: request.by.trim(), at: new Date().toISOString(), note: request.note?.trim() || undefined }
  if (!signer.by) throw new InputError({ message: 'A sign-off needs a name.', fix: 'Say who signs.' })
  const resolutions = await Promise.all(request.garments.map(resolveDeep))
  return whileAllLocked(resolutions, new Map(), async (folders) => {
    const signed: { folder: WorkFolder; record: SignoffRecord }[] = []
    for (const [index, deep] of resolutions.entries()) {
      const folder = folders.get(deep.workDir) as WorkFolder
      const found = await review(deep, folder.state, request.garments[index].waivers ?? {}, table)
      if (found.blockers.length > 0) throw blocked(deep, found)
      // Refuses a record of a newer format before any is written.
      readRecord(deep)
      signed.push({ folder, record: await makeRecord(deep, found, signer) })
    }
    for (const { folder, record } of signed)
      for (const path of Object.keys(record.outputs))
        await keepCopy(folder.resolution.workDir, resolve(folder.resolution.workspace, path), 'signed-off')
    for (const { folder, record } of signed) {
      await folder.write(recordPath(folder.resolution), recordText(record), { durable: true })
      // The waiver of G6 has accepted that the game could not be run.
      if (folder.state.error && isInGameStep(folder.state.error.step)) folder.state.error = undefined
      await folder.save()
    }
    return resolutions.map(recordPath)
  })
}

/** Locks are taken in one order everywhere, so that two sets cannot wait on each other. */
function whileAllLocked<T>(
  resolutions: Resolution[],
  held: Map<string, WorkFolder>,
  work: (folders: Map<string, WorkFolder>) => Promise<T>,
): Promise<T> {
  const [next] = resolutions
    .filter(({ workDir }) => !held.has(workDir))
    .sort((a, b) => (a.workDir < b.workDir ? -1 : 1))
  if (!next) return work(held)
  return WorkFolder.open(next, {}, (folder) => whileAllLocked(resolutions, held.set(next.workDir, folder), work))
}

function blocked({ configPath, config }: Resolution, { blockers }: Review): InputError {
  const reasons = blockers.map(({ message }) => message).join(' ')
  return new InputError({ file: configPath, message: `${config.name} cannot be signed off. ${reasons}` })
}

function warningsOf(deep: Resolution, { records, reports }: Review): string[] {
  const warnings = [deep, ...records, ...reports].flatMap((source) => source.warnings ?? [])
  return [...new Set(warnings.map((warning) => portableText(deep, warning)))]
}

async function makeRecord(deep: Resolution, found: Review, signer: Signer): Promise<SignoffRecord> {
  const { workspace } = deep
  const record: SignoffRecord = {
    name: deep.config.name,
    ...signer,
    waivers: found.waivers,
    warnings: warningsOf(deep, found),
    config: { path: portablePath(workspace, deep.configPath), sha256: configHash(deep) },
    inputs: {},
    outputs: {},
    reports: {},
  }
  const inputs = new Map(found.records.flatMap((step) => Object.entries(step.inputs)))
  for (const [path, mark] of [...inputs].sort(([a], [b]) => (a < b ? -1 : 1)))
    record.inputs[path] = await signedFile(resolve(workspace, path), mark)
  for (const { placements, outputs } of found.records)
    for (const [from, to] of Object.entries(placements)) record.outputs[to] = { sha256: outputs[from].sha256 }
  for (const report of found.reports) {
    const { per_frame: _perFrame, ...metrics } = report.metrics
    const brief = JSON.parse(portableJson(workspace, { ...report, metrics }))
    record.reports[report.gate] = { sha256: hashBytes(jsonText(report)), ...brief }
  }
  return record
}
