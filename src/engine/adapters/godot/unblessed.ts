/** Frames that G6 could not judge, since the baseline lacks them. They are kept so that the app can show and bless them. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { CapturedFrame, VerifyMetrics } from '../../../shared/game'
import type { GateReport } from '../../../shared/reports'
import { removePath, writeAtomic } from '../../io/files/atomic'
import { markFile } from '../../io/files/file-mark'
import { readCached, writeStored } from '../../io/files/stored'
import type { Neighbour } from './neighbours'
import { assetsOf } from './project'

export const UNBLESSED_FOLDER = 'qc/g6-unblessed'
const VERSION = 1

const recordPath = (workDir: string): string => join(workDir, UNBLESSED_FOLDER, 'capture.json')

export function dropUnblessed(workDir: string): Promise<void> {
  return removePath(join(workDir, UNBLESSED_FOLDER))
}

export async function keepUnblessed(workDir: string, metrics: VerifyMetrics, members: Neighbour[]): Promise<void> {
  const frames: CapturedFrame[] = []
  for (const frame of metrics.capture.frames) {
    const picture = `${UNBLESSED_FOLDER}/${frame.name}`
    await writeAtomic(join(workDir, picture), readFileSync(join(metrics.capture.out_dir, frame.name)), {
      durable: false,
    })
    frames.push({ ...frame, picture })
  }
  const files = members.flatMap(assetsOf).map(({ path }) => path)
  const record = {
    files,
    hashes: await hashesOf(files),
    metrics: { ...metrics, capture: { ...metrics.capture, frames } },
  }
  await writeStored(recordPath(workDir), VERSION, record, { durable: false })
}

/**
 * Returns the kept frames as a report that does not pass, provided that the set's GLBs have not changed since the
 * capture.
 */
export async function readUnblessed(workDir: string): Promise<GateReport | undefined> {
  const record = readCached<{ files: string[]; hashes: string; metrics: VerifyMetrics }>(recordPath(workDir), VERSION)
  if (!record || record.hashes !== (await hashesOf(record.files))) return undefined
  const { metrics } = record
  return { gate: 'g6', pass: false, checked_at_stage: 'verify', metrics, failures: [], warnings: [], artifacts: [] }
}

async function hashesOf(files: string[]): Promise<string> {
  return (await Promise.all(files.map((path) => markFile(path)))).map(({ sha256 }) => sha256).join()
}
