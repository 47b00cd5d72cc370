/** What the game gets of a garment: each file in `export.out_dir`, where it came from and whether it is current. */
import type { QcMode } from './config/schema'
import type { GateId } from './reports'
import { stepLabel } from './steps'

/** The gates that looked at a file's content. `qc` is `deep` only if all of them looked in deep QC. */
export interface FileChecks {
  qc: QcMode
  gates: Partial<Record<GateId, 'passed' | 'failed' | 'waived'>>
}

/**
 * A `current` file follows from the present inputs, and a `stale` one from others. A `foreign` one was written by
 * somebody else, or on another machine. A `leftover` is ours, and the config no longer asks for it.
 */
export type ShippedState = 'current' | 'stale' | 'foreign' | 'missing' | 'leftover'

export interface ShippedFile {
  name: string
  /** The file's path: in `out_dir`, or under `work/` for a config with no `export` block. */
  path: string
  kind: 'garment' | 'lod' | 'body' | 'mask' | 'other'
  bytes: number
  /** Changes whenever the file does. */
  version: string
  state: ShippedState
  /** The latest sign-off names this content, whether or not it still holds. */
  isSigned: boolean
  /** The run that put it there, where this machine knows it. */
  run?: { id: string; startedAt: string }
  checks?: FileChecks
}

export interface Shipped {
  files: ShippedFile[]
  /** Why the files are not those of the present inputs, as a sentence. Absent when they are. */
  whyNotCurrent?: string
  /** The folder under `work/` where the files of the present inputs wait, if they are made and not exported. */
  waitingIn?: string
}

export const SHIPPED_WORDS: Record<ShippedState, string> = {
  current: 'Current',
  stale: 'Stale',
  foreign: 'Made elsewhere',
  missing: 'Not exported',
  leftover: 'Left over',
}

/** The slots' GLBs that are there, whatever their state. */
export function garmentFiles({ files }: Shipped): ShippedFile[] {
  return files.filter(({ kind, state }) => kind === 'garment' && state !== 'missing' && state !== 'leftover')
}

/** Describes a file's checks, such as "Deep QC: G2, G3 passed; G5 waived". */
export function checksText({ checks }: ShippedFile): string {
  const verdicts = Object.entries(checks?.gates ?? {})
  const groups = ['failed', 'waived', 'passed'].flatMap((verdict) => {
    const labels = verdicts.filter(([, own]) => own === verdict).map(([gate]) => stepLabel(gate as GateId))
    return labels.length > 0 ? `${labels.join(', ')} ${verdict}` : []
  })
  if (!checks || groups.length === 0) return 'No gate is known to have checked it'
  const clipping = checks.gates.g5 ? [] : ['clipping not checked']
  return `${checks.qc === 'deep' ? 'Deep' : 'Light'} QC: ${[...groups, ...clipping].join('; ')}`
}
