/** `signoffs/<name>.json`, a file meant for git: it holds no absolute path and nothing of the machine that made it. */
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { GateId, GateReport } from '../../../shared/reports'
import type { Waiver } from '../../../shared/signoff'
import { hashBytes } from '../../io/files/hash'
import { portableJson } from '../../io/files/portable-path'
import { jsonText, readStored } from '../../io/files/stored'
import { requireKnownHost } from '../../io/trust/reach'
import type { Resolution } from '../../project/config/resolve'

const VERSION = 1

export interface SignedFile {
  /** The file's hash, or null for a file that was looked for and absent. */
  sha256: string | null
  /** For text, the hash without carriage returns: git may change line endings on checkout. */
  text_sha256?: string
}

/** A garment's sign-off. Its paths are relative to the workspace. */
export interface SignoffRecord {
  name: string
  by: string
  at: string
  note?: string
  waivers: Waiver[]
  /** The run's warnings. Records from before 0.3.0 have none. */
  warnings?: string[]
  config: { path: string; sha256: string }
  inputs: Record<string, SignedFile>
  outputs: Record<string, SignedFile>
  /** The gates' reports, each without its per-frame table and with the hash of its whole file. */
  reports: Partial<Record<GateId, GateReport & { sha256: string }>>
}

export function recordPath({ workspace, config }: Resolution): string {
  return join(workspace, 'signoffs', `${config.name}.json`)
}

/** Serialises a record with a seal, a hash that exposes a hand edit or a bad merge. The seal is not a signature. */
export function recordText(record: SignoffRecord): string {
  return jsonText({ version: VERSION, ...record, seal: hashBytes(JSON.stringify(record)) })
}

/** Reads a garment's record. A file whose seal does not match gives `damaged`, and a newer format throws. */
export function readRecord(resolution: Resolution): SignoffRecord | 'damaged' | undefined {
  const path = recordPath(resolution)
  if (!existsSync(path)) return undefined
  const { seal, ...record } = readStored<SignoffRecord & { seal: string }>(path, VERSION) ?? { seal: '' }
  if (seal !== hashBytes(JSON.stringify(record))) return 'damaged'
  const signed = record as SignoffRecord
  for (const name of Object.keys({ ...signed.inputs, ...signed.outputs })) requireKnownHost(path, name)
  return signed
}

/** Whether a file's content may be what was signed off. A record that cannot be read might name it. */
export function maybeSignedOff(resolution: Resolution, sha256: string): boolean {
  try {
    const record = readRecord(resolution)
    return record === 'damaged' || Object.values(record?.outputs ?? {}).some((output) => output.sha256 === sha256)
  } catch (error) {
    if (error instanceof InputError) return true
    throw error
  }
}

/**
 * A hash of what the config means in deep QC, so comments and layout do not count. Clip packs count by name here
 * and by content among the inputs, because they are looked for in the game, wherever a machine keeps it.
 */
export function configHash({ resolved: { _resolved, ...config }, workspace, engine }: Resolution): string {
  const byName = (packs: unknown): string[] => [packs].flat().map((pack) => basename(String(pack)))
  const meaning = JSON.stringify(config, (key, value) => (key === 'anim_pack' ? byName(value) : value))
  return hashBytes(portableJson(workspace, [engine, JSON.parse(meaning)]))
}
