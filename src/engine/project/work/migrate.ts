/** Moves the drapes and hand edits that versions before 0.3.0 kept in the work folder to `drapes/` and `edits/`. */
import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { EDITABLE_STAGES } from '../../../shared/blender'
import type { LogLevel } from '../../../shared/events'
import { namesIn, removePath, writeAtomic } from '../../io/files/atomic'
import { markFile } from '../../io/files/file-mark'
import { portablePath } from '../../io/files/portable-path'
import type { Resolution } from '../config/resolve'
import { editPath, type LedgerEntry, ledgerEntry, setLedgerEntry, syncEdit, workingNames } from './hand-edits'
import { drapesDir, PUBLISHED_FILE, readPublished, writePublished } from './published'
import type { StepRecords } from './work-state'

const OLD_DRAPES = 'published'

type Log = (level: LogLevel, message: string) => void

/**
 * Whether an entry predates 0.3.0. Its lineage is then a hash, or absent if the artist had chosen to keep the edits.
 */
const isOld = (entry: LedgerEntry | undefined): entry is LedgerEntry =>
  entry !== undefined && typeof entry.lineage !== 'object'

/** Where a file that an old sign-off names is now. An old path that still has its drape is returned as it is. */
export function migratedPath(resolution: Resolution, path: string): string {
  const { workDir } = resolution
  if (dirname(path) === join(workDir, OLD_DRAPES) && !existsSync(path))
    return join(drapesDir(resolution), basename(path))
  const stage = EDITABLE_STAGES.find((id) => workingNames(id).some((name) => join(workDir, name) === path))
  return stage && existsSync(editPath(resolution, stage)) ? editPath(resolution, stage) : path
}

/**
 * Migrates a work folder. Call it with the garment's lock held, before any step runs. A migration that was cut off goes
 * on at the next call.
 */
export async function migrate(resolution: Resolution, records: StepRecords, log: Log): Promise<void> {
  const { workDir } = resolution
  if (existsSync(join(workDir, PUBLISHED_FILE))) await moveDrapes(resolution, log)
  for (const stage of EDITABLE_STAGES) {
    const entry = ledgerEntry(workDir, stage)
    if (!isOld(entry)) continue
    const { convertLineage } = await import('./old-lineage')
    const place = (path: string): string => migratedPath(resolution, path)
    const lineage = await convertLineage({ resolution, records, stage, hash: entry.lineage as unknown, place })
    await setLedgerEntry(workDir, stage, { ...entry, lineage, isKept: entry.lineage === undefined || undefined })
    await syncEdit(resolution, stage, log)
  }
}

async function moveDrapes(resolution: Resolution, log: Log): Promise<void> {
  const { workDir, workspace } = resolution
  const [from, to] = [join(workDir, OLD_DRAPES), drapesDir(resolution)]
  const mesh = readPublished(workDir)
  const names = namesIn(from)
  for (const name of names) {
    const [ours, theirs] = await Promise.all([markFile(join(from, name)), markFile(join(to, name))])
    if (ours.sha256 && (theirs.sha256 ?? ours.sha256) === ours.sha256) continue
    // A colleague's drapes have taken these version numbers, or the folder holds something that is not ours.
    if (mesh && !readPublished(to)) await writePublished(to, mesh)
    await removePath(join(workDir, PUBLISHED_FILE))
    return log('warn', `The drapes in ${from} were left there, since ${name} cannot be moved to ${to}.`)
  }
  for (const name of names) await writeAtomic(join(to, name), readFileSync(join(from, name)))
  if (mesh && !readPublished(to)) await writePublished(to, dirname(mesh) === from ? join(to, basename(mesh)) : mesh)
  await removePath(from)
  await removePath(join(workDir, PUBLISHED_FILE))
  log('info', `The drapes are now kept in ${portablePath(workspace, to)}. Commit that folder.`)
}
