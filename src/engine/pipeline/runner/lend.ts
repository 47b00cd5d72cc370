/** Lets another program work in a garment's folder without losing anything that was there. */
import { existsSync, readdirSync } from 'node:fs'
import { markWritten, stampOf } from '../../io/files/file-mark'
import { hashFile } from '../../io/files/hash'
import { keepCopy } from '../../project/work/backups'
import type { WorkFolder } from '../../project/work/work-folder'

/** Our own records in the work folder, which no other program writes. */
const RECORDS = ['runs', 'backups', 'checkpoints', 'state.json', 'hand-edits.json']

function filesUnder(folder: WorkFolder, path = ''): string[] {
  if (!existsSync(folder.path(path))) return []
  return readdirSync(folder.path(path), { withFileTypes: true }).flatMap((entry) => {
    const inside = path + entry.name
    if (entry.name.startsWith('.') || RECORDS.includes(inside)) return []
    return entry.isDirectory() ? filesUnder(folder, `${inside}/`) : stampOf(folder.path(inside)) ? [inside] : []
  })
}

/**
 * Keeps a copy of each file that we did not write, since nobody can say which the program will replace. `written`
 * lists the files that it wrote, which are ours to replace from then on.
 */
export async function lendFolder<T>(
  folder: WorkFolder,
  work: () => Promise<T>,
): Promise<{ result: T; written: string[] }> {
  const before = new Map(filesUnder(folder).map((file) => [file, stampOf(folder.path(file))]))
  const kept: string[] = []
  for (const file of before.keys()) {
    const path = folder.path(file)
    if (await folder.ownMark(path)) continue
    const { sha256, bytes } = await keepCopy(folder.resolution.workDir, path, 'replaced')
    folder.claim(path, { sha256, bytes, stamp: before.get(file) })
    kept.push(file)
  }
  if (kept.length > 0) {
    folder.hooks.log?.('info', `Copies of ${kept.join(', ')} are kept in ${folder.path('backups')}.`)
    await folder.save()
  }
  const result = await work()
  const written = filesUnder(folder).filter((file) => stampOf(folder.path(file)) !== before.get(file))
  for (const file of written) {
    const path = folder.path(file)
    folder.claim(path, markWritten(path, await hashFile(path)))
  }
  return { result, written }
}
