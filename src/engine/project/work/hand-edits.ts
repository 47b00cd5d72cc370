/**
 * Hand edits to a stage's .blend checkpoint. The artist saves a working copy in the work folder, where
 * `hand-edits.json` tells an edit from what the stage made. The edit itself lives in `edits/<name>/`, to be committed,
 * and `syncEdit` keeps the two alike.
 */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { EDITABLE_STAGES, type EditableStage } from '../../../shared/blender'
import type { LogLevel, StepId } from '../../../shared/events'
import type { MakerId } from '../../../shared/reports'
import { removePath, writeAtomic } from '../../io/files/atomic'
import { markFile, stampOf } from '../../io/files/file-mark'
import { portablePath } from '../../io/files/portable-path'
import { readStored, writeStored } from '../../io/files/stored'
import { requireKnownHost } from '../../io/trust/reach'
import type { Resolution } from '../config/resolve'
import type { Engine } from '../config/workspace'
import { keepCopy } from './backups'
import type { SettingsRead } from './work-state'

const VERSION = 1
const LEDGER = 'hand-edits.json'

/** The names under which a studio's scripts write and read the checkpoints that can be edited. */
export const BLEND_FILES: Record<EditableStage, string> = { fit: '20_fit.blend', skin: '50_skin.blend' }

/**
 * What a checkpoint's stage and each stage before it read: their settings, and their files' `hashContent` by path
 * relative to the workspace. Unlike a cache key, it outlasts an update of Garment Studio.
 */
export type Lineage = Partial<Record<MakerId, { settings: SettingsRead; files: Record<string, string | null> }>>

export interface LedgerEntry {
  /** The working copy's name in the work folder. */
  file: string
  madeBy: Engine
  /** The hash of the working copy before anyone edited it. */
  sha256: string | null
  stamp: string
  /** The cache key of the built-in stage's result that the working copy holds. */
  key?: string
  lineage: Lineage
  /** The content that the working copy and the file in `edits/` last had in common. */
  synced?: string
  /** The artist has chosen to keep the edits on the inputs of the next run. */
  isKept?: boolean
}

export interface HandEdit {
  /** The edited file. It is in `edits/`, unless the working copy was saved since the last `syncEdit`. */
  path: string
  sha256: string
}

type Ledger = Partial<Record<EditableStage, LedgerEntry>>
type Place = Pick<Resolution, 'workspace' | 'workDir' | 'editsDir' | 'engine'>
type Log = (level: LogLevel, message: string) => void

export function isEditable(id: StepId): id is EditableStage {
  return EDITABLE_STAGES.some((stage) => stage === id)
}

export function editPath({ editsDir }: Place, stage: EditableStage): string {
  return join(editsDir, BLEND_FILES[stage])
}

const lineagePath = ({ editsDir }: Place, stage: EditableStage): string => join(editsDir, `${stage}.json`)

/** Returns the working copy's usual name, then the name to use when somebody else's file has that one. */
export function workingNames(stage: EditableStage): [usual: string, spare: string] {
  return [BLEND_FILES[stage], BLEND_FILES[stage].replace('.blend', '.builtin.blend')]
}

export function freeWorkingName(workDir: string, stage: EditableStage): string {
  const [usual, spare] = workingNames(stage)
  return existsSync(join(workDir, usual)) ? spare : usual
}

export function ledgerEntry(workDir: string, stage: EditableStage): LedgerEntry | undefined {
  const entry = readStored<Ledger>(join(workDir, LEDGER), VERSION)?.[stage]
  return entry && workingNames(stage).includes(entry.file) ? entry : undefined
}

/** Sets a stage's entry in `hand-edits.json`. Like every writer in this file, it needs the garment's lock. */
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

/** The edits that stand in for a step, if there are any. It writes nothing. */
export async function handEditOf(place: Place, id: StepId): Promise<HandEdit | undefined> {
  if (!isEditable(id)) return undefined
  const path = editPath(place, id)
  const saved = await newSave(place.workDir, ledgerEntry(place.workDir, id))
  const { sha256 } = saved ?? (await markFile(path))
  return sha256 ? (saved ?? { path, sha256 }) : undefined
}

async function newSave(workDir: string, entry: LedgerEntry | undefined): Promise<HandEdit | undefined> {
  const path = entry && join(workDir, entry.file)
  if (!path || stampOf(path) === entry.stamp) return undefined
  const { sha256 } = await markFile(path)
  return sha256 && sha256 !== entry.sha256 && sha256 !== entry.synced ? { path, sha256 } : undefined
}

/** Lists the files that hold the garment's hand edits, or could. */
export function editableFiles(place: Place): string[] {
  return EDITABLE_STAGES.flatMap((stage) => {
    const working = ledgerEntry(place.workDir, stage)?.file
    return [editPath(place, stage), ...(working ? [join(place.workDir, working)] : [])]
  })
}

/**
 * Copies a new save to `edits/`, or the file there, which may have come from version control, to the work folder.
 * Returns the working copy's entry if the stage has edits. `file` names the working copy where a script must find it.
 */
export async function syncEdit(
  place: Place,
  stage: EditableStage,
  log: Log,
  file?: string,
): Promise<LedgerEntry | undefined> {
  const { workDir } = place
  const path = editPath(place, stage)
  const entry = await keepNewSave(place, stage, log)
  const { sha256 } = await markFile(path)
  if (!sha256) {
    // The edits were deleted, or another branch was checked out.
    if (entry?.synced) await retire(workDir, stage, entry)
    return undefined
  }
  const name = file ?? entry?.file ?? freeWorkingName(workDir, stage)
  await copyOver(workDir, path, join(workDir, name))
  const unedited = entry?.file === name ? entry : { madeBy: place.engine, sha256: null, stamp: '' }
  const synced = { ...unedited, file: name, synced: sha256, lineage: readLineage(place, stage) }
  await setLedgerEntry(workDir, stage, synced)
  return synced
}

async function keepNewSave(place: Place, stage: EditableStage, log: Log): Promise<LedgerEntry | undefined> {
  const entry = ledgerEntry(place.workDir, stage)
  const saved = await newSave(place.workDir, entry)
  if (!entry || !saved) return entry
  const path = editPath(place, stage)
  await writeLineage(place, stage, entry.lineage)
  const copy = await copyOver(place.workDir, saved.path, path, entry.synced)
  if (copy) log('warn', `${path} held other edits than the file that was just saved. A copy is kept at ${copy}.`)
  log('info', `The hand edits are kept in ${portablePath(place.workspace, place.editsDir)}. Commit that folder.`)
  return { ...entry, synced: saved.sha256 }
}

/**
 * Copies a file, and returns the path of the backup of what it replaced. No backup is made if that had the content
 * `known`.
 */
async function copyOver(workDir: string, from: string, to: string, known?: string): Promise<string | undefined> {
  const [{ sha256 }, there] = await Promise.all([markFile(from), markFile(to)])
  if (there.sha256 === sha256) return undefined
  const backup = there.sha256 && there.sha256 !== known ? await keepCopy(workDir, to, 'replaced') : undefined
  await writeAtomic(to, readFileSync(from))
  return backup?.copy
}

/** Moves the edits to the backups, and returns their copy's path. `entry` is what `syncEdit` gave. */
export async function discardEdit(place: Place, stage: EditableStage, entry: LedgerEntry): Promise<string | undefined> {
  await keepCopy(place.workDir, join(place.workDir, entry.file), 'replaced')
  for (const path of [editPath(place, stage), lineagePath(place, stage)]) await removePath(path)
  return retire(place.workDir, stage, entry)
}

async function retire(workDir: string, stage: EditableStage, entry: LedgerEntry): Promise<string | undefined> {
  const path = join(workDir, entry.file)
  const backup = existsSync(path) ? await keepCopy(workDir, path, 'replaced') : undefined
  await removePath(path)
  // The entry stays, so that restoring the copy brings the edits back into use.
  await setLedgerEntry(workDir, stage, { ...entry, synced: undefined })
  return backup?.copy
}

function readLineage(place: Place, stage: EditableStage): Lineage {
  const file = lineagePath(place, stage)
  const lineage = readStored<{ lineage?: Lineage }>(file, VERSION)?.lineage ?? {}
  for (const { files } of Object.values(lineage)) for (const path of Object.keys(files)) requireKnownHost(file, path)
  return lineage
}

export function writeLineage(place: Place, stage: EditableStage, lineage: Lineage): Promise<void> {
  // Refuses a newer format before it is written over.
  readLineage(place, stage)
  return writeStored(lineagePath(place, stage), VERSION, { lineage })
}
