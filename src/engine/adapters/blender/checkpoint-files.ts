/** The .blend checkpoints in a work folder, and `hand-edits.json`, which tells an artist's edits from what a stage made. */

import { join } from 'node:path'
import { EDITABLE_STAGES, type EditableStage } from '../../../shared/blender'
import type { StepId } from '../../../shared/events'
import type { StageId } from '../../../shared/reports'
import { namesIn } from '../../io/files/atomic'
import { markFile, stampOf } from '../../io/files/file-mark'
import { readStored, writeStored } from '../../io/files/stored'
import type { Resolution } from '../../project/config/resolve'
import type { Engine } from '../../project/config/workspace'
import type { SettingsRead } from '../../project/work/work-state'

const VERSION = 1
const LEDGER = 'hand-edits.json'

export const CONTRACT_FILES: Record<EditableStage, string> = { fit: '20_fit.blend', skin: '50_skin.blend' }

/**
 * What a checkpoint's stage and each stage before it read: their settings, and their files' `hashContent` by path
 * relative to the workspace. Unlike a cache key, it outlasts an update of Garment Studio.
 */
export type Lineage = Partial<Record<StageId, { settings: SettingsRead; files: Record<string, string | null> }>>

export interface LedgerEntry {
  /** In the work folder. */
  file: string
  madeBy: Engine
  /** The file before anyone edited it. */
  sha256: string | null
  stamp: string
  /** The key of the built-in stage's result that it holds. */
  key?: string
  lineage: Lineage
  /** The artist has chosen to keep the edits on the inputs of the next run. */
  isKept?: boolean
}

type Ledger = Partial<Record<EditableStage, LedgerEntry>>
type Place = Pick<Resolution, 'workDir' | 'engine'>

export function isEditable(id: StepId): id is EditableStage {
  return EDITABLE_STAGES.some((stage) => stage === id)
}

/** A stage's checkpoint among these names. The contract numbers two of them; a studio numbers the rest as it likes. */
export function blendAmong(names: string[], stage: StepId): string | undefined {
  if (isEditable(stage)) return names.find((name) => name === CONTRACT_FILES[stage])
  return names.findLast((name) => new RegExp(`^\\d+_${stage}d?\\.blend$`).test(name))
}

export function findBlend(workDir: string, stage: StepId): string | undefined {
  const name = blendAmong(namesIn(workDir), stage)
  return name && join(workDir, name)
}

export function ledgerEntry({ workDir, engine }: Place, stage: EditableStage): LedgerEntry | undefined {
  const entry = readStored<Ledger>(join(workDir, LEDGER), VERSION)?.[stage]
  // A studio's scripts read the contract's file and no other.
  const names = engine === 'studio' ? [CONTRACT_FILES[stage]] : [CONTRACT_FILES[stage], besideOthers(stage)]
  return entry && names.includes(entry.file) ? entry : undefined
}

/** The name of our checkpoint when the contract's is taken by someone else's. */
export function besideOthers(stage: EditableStage): string {
  return CONTRACT_FILES[stage].replace('.blend', '.builtin.blend')
}

/** Call with the garment's lock held. */
export function setLedgerEntry(workDir: string, stage: EditableStage, entry: LedgerEntry | undefined): Promise<void> {
  const path = join(workDir, LEDGER)
  return writeStored(path, VERSION, { ...readStored<Ledger>(path, VERSION), [stage]: entry })
}

/** Notes a checkpoint as it is now, so that any later change to it counts as a hand edit. */
export async function noteUnedited(
  workDir: string,
  stage: EditableStage,
  entry: Omit<LedgerEntry, 'sha256' | 'stamp'>,
): Promise<void> {
  const path = join(workDir, entry.file)
  await setLedgerEntry(workDir, stage, { ...entry, stamp: stampOf(path), sha256: (await markFile(path)).sha256 })
}

/** The step's checkpoint, if an artist has saved over it. */
export async function handEditOf(place: Place, id: StepId): Promise<LedgerEntry | undefined> {
  const entry = isEditable(id) ? ledgerEntry(place, id) : undefined
  if (!entry) return undefined
  const path = join(place.workDir, entry.file)
  if (stampOf(path) === entry.stamp) return undefined
  const { sha256 } = await markFile(path)
  return sha256 && sha256 !== entry.sha256 ? entry : undefined
}

/** The checkpoints in which an edit would change the garment. */
export function editableFiles(place: Place): string[] {
  return EDITABLE_STAGES.flatMap((stage) => ledgerEntry(place, stage) ?? []).map(({ file }) =>
    join(place.workDir, file),
  )
}
