/** Stage results on disk, as CBOR, and those of the latest garment in memory. */
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { Body } from '../../../shared/model'
import type { MakerId } from '../../../shared/reports'
import { findBlend } from '../../adapters/blender/checkpoint-files'
import { loadBodyOf } from '../../adapters/sources/body-cache'
import { replaceWithin } from '../../core/replace-within'
import { hashInBackground } from '../../io/files/hash'
import { readResolved } from '../../project/config/resolve'
import type { Checkpoints } from '../../project/work/step-context'
import { CHECKPOINT_TEXTURES, readWorkState, type StepRecord } from '../../project/work/work-state'

/** Plain maps and tagged typed arrays: any CBOR reader can open the file, and equal values give equal bytes. */
const FORMAT = { useRecords: false, mapsAsObjects: true, tagUint8Array: true, variableMapSize: true }

/**
 * The latest result of each stage, so that a warm worker's memory stays bounded. Its cache key identifies the garment
 * and inputs.
 */
const inMemory = new Map<MakerId, { key: string; value: unknown }>()

const STAND_INS: Partial<Record<MakerId, keyof Checkpoints>> = { bake: 'reduce', correctives: 'skin' }

export function checkpointFile(stage: MakerId): string {
  return `checkpoints/${stage}.cbor`
}

export async function encodeCheckpoint(value: unknown): Promise<Uint8Array> {
  const { Encoder } = await import('cbor-x/encode')
  return new Encoder(FORMAT).encode(value)
}

export function keepInMemory(stage: MakerId, key: string, value: unknown): void {
  inMemory.set(stage, { key, value })
}

/**
 * Reads what a stage last made, even if the config has changed since. A step that is off gives the result before it.
 * The result is shared, so it must not be changed.
 */
export async function readCheckpoint<S extends keyof Checkpoints>(workDir: string, stage: S): Promise<Checkpoints[S]> {
  const { steps } = readWorkState(workDir)
  const made = steps[stage] ? stage : (STAND_INS[stage] ?? stage)
  const isStudios = !steps[made]?.outputs[checkpointFile(made)] && findBlend(workDir, made)
  if (!isStudios) return (await loadCheckpoint(workDir, made, steps[made])) as Checkpoints[S]
  const { readWorkBlend } = await import('../../adapters/blender/work-checkpoint')
  const { config } = await readResolved(join(workDir, 'resolved.json'), workDir)
  const body = async (): Promise<Body> => (await loadBodyOf(config)).body
  return (await readWorkBlend({ workDir, config, body }, made)) as Checkpoints[S]
}

/**
 * Returns the checkpoint's hash. A checkpoint that another build wrote is ignored, so the mesh model is free to change.
 */
export function checkpointHash(stage: MakerId, record: StepRecord | undefined): string | null | undefined {
  return record?.build === __ENGINE_BUILD__ ? record.outputs[checkpointFile(stage)]?.sha256 : undefined
}

export async function loadCheckpoint(workDir: string, stage: MakerId, record?: StepRecord): Promise<unknown> {
  const kept = inMemory.get(stage)
  if (record && kept?.key === record.key) return kept.value
  const read = async (file: string, sha256: string | null | undefined): Promise<Buffer> => {
    const bytes = await readFile(join(workDir, file)).catch(() => undefined)
    if (bytes && sha256 && (await hashInBackground(bytes)) === sha256) return bytes
    throw new InputError({
      file: join(workDir, file),
      message: `The result of ${stage} is missing or damaged, or another version of Garment Studio made it.`,
      fix: `Run the garment through ${stage}.`,
    })
  }
  const [{ Decoder }, bytes] = await Promise.all([
    import('cbor-x/decode'),
    read(checkpointFile(stage), checkpointHash(stage, record)),
  ])
  const images = new Map<unknown, Buffer>()
  for (const [file, { sha256 }] of Object.entries(record?.outputs ?? {}))
    if (file === `${CHECKPOINT_TEXTURES}/${sha256}`) images.set(sha256, await read(file, sha256))
  const value = replaceWithin(new Decoder(FORMAT).decode(bytes), ({ storedAs, ...texture }) =>
    images.has(storedAs) ? { ...texture, bytes: images.get(storedAs) } : undefined,
  )
  if (record) keepInMemory(stage, record.key, value)
  return value
}
