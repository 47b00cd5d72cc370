/** Stage results on disk, as CBOR, and those of the latest garment in memory. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { Body } from '../../../shared/model'
import type { StageId } from '../../../shared/reports'
import { findBlend } from '../../adapters/blender/checkpoint-files'
import { loadBody } from '../../adapters/sources/body-cache'
import { stampOf } from '../../io/files/file-mark'
import { hashInBackground } from '../../io/files/hash'
import { type Resolution, readResolved } from '../../project/config/resolve'
import type { Checkpoints } from '../../project/work/step-context'
import { readWorkState, type StepRecord, type StepRecords } from '../../project/work/work-state'

/** Plain maps and tagged typed arrays: any CBOR reader can open the file, and equal values give equal bytes. */
const FORMAT = { useRecords: false, mapsAsObjects: true, tagUint8Array: true, variableMapSize: true }

/** One value a stage, so a warm worker's memory stays flat. Its key says whose it is. */
const inMemory = new Map<StageId, { key: string; value: unknown }>()

export function checkpointFile(stage: StageId): string {
  return `checkpoints/${stage}.cbor`
}

export async function encodeCheckpoint(value: unknown): Promise<Uint8Array> {
  const { Encoder } = await import('cbor-x/encode')
  return new Encoder(FORMAT).encode(value)
}

export function keepInMemory(stage: StageId, key: string, value: unknown): void {
  inMemory.set(stage, { key, value })
}

/**
 * What a stage last made, whether or not the config has changed since. Without a bake, `bake` gives `reduce`.
 * Never change the result: it is shared.
 */
export async function readCheckpoint<S extends keyof Checkpoints>(workDir: string, stage: S): Promise<Checkpoints[S]> {
  const { steps } = readWorkState(workDir)
  const made = stage === 'bake' && !steps.bake ? 'reduce' : stage
  const isStudios = !steps[made]?.outputs[checkpointFile(made)] && findBlend(workDir, made)
  if (!isStudios) return (await loadCheckpoint(workDir, made, steps[made])) as Checkpoints[S]
  const { readWorkBlend } = await import('../../adapters/blender/work-checkpoint')
  const { config } = await readResolved(join(workDir, 'resolved.json'), workDir)
  const body = async (): Promise<Body> => (await loadBody(config.body)).body
  return (await readWorkBlend({ workDir, config, body }, made)) as Checkpoints[S]
}

/** Changes whenever `readCheckpoint` would give something else. Empty where there is nothing to read. */
export function checkpointVersion({ engine, workDir }: Resolution, steps: StepRecords, stage: StageId): string {
  const ours = ownCheckpoint(stage, steps[stage])
  if (ours || engine !== 'studio' || (stage === 'bake' && !steps.bake)) return ours ?? ''
  const blend = findBlend(workDir, stage)
  return blend && stampOf(join(workDir, 'resolved.json')) ? stampOf(blend) : ''
}

/** The checkpoint's hash. One that another build wrote does not count, so the mesh model is free to change. */
function ownCheckpoint(stage: StageId, record: StepRecord | undefined): string | null | undefined {
  return record?.build === __ENGINE_BUILD__ ? record.outputs[checkpointFile(stage)]?.sha256 : undefined
}

export async function loadCheckpoint(workDir: string, stage: StageId, record?: StepRecord): Promise<unknown> {
  const kept = inMemory.get(stage)
  if (record && kept?.key === record.key) return kept.value
  const file = join(workDir, checkpointFile(stage))
  const unusable = new InputError({
    file,
    message: `The result of ${stage} is missing or damaged, or another version of Garment Studio made it.`,
    fix: `Run the garment through ${stage}.`,
  })
  let bytes: Buffer
  try {
    bytes = readFileSync(file)
  } catch {
    throw unusable
  }
  const [{ Decoder }, sha256] = await Promise.all([import('cbor-x/decode'), hashInBackground(bytes)])
  if (!record || ownCheckpoint(stage, record) !== sha256) throw unusable
  const value = new Decoder(FORMAT).decode(bytes)
  keepInMemory(stage, record.key, value)
  return value
}
