/** Copies of files that were replaced, or signed off, under `work/<name>/backups/`. They are never pruned. */
import { readFileSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { Backup } from '../../../shared/history'
import { namesIn, removePath, writeAtomic } from '../../io/files/atomic'
import { writeError } from '../../io/files/file-error'
import { markFile } from '../../io/files/file-mark'
import { hashBytes } from '../../io/files/hash'
import { portablePath } from '../../io/files/portable-path'
import { readStored, writeStored } from '../../io/files/stored'

const VERSION = 1

/** Keeps a copy of a file as it is now. Keeping the same content again adds nothing. */
export async function keepCopy(workDir: string, path: string, reason: Backup['reason']): Promise<Backup> {
  let bytes: Buffer
  try {
    bytes = readFileSync(path)
  } catch (error) {
    throw writeError(error, path)
  }
  const sha256 = hashBytes(bytes)
  const original = portablePath(workDir, path)
  const id = hashBytes(`${original}\n${sha256}`).slice(0, 12)
  const known = readBackup(workDir, id)
  if (known && (await markFile(known.copy)).sha256 === sha256) return known
  const stored = { path: original, sha256, bytes: bytes.length, reason, keptAt: new Date().toISOString() }
  await writeAtomic(copyPath(workDir, id, path), bytes)
  await writeStored(indexPath(workDir, id), VERSION, stored)
  return { ...stored, id, path, copy: copyPath(workDir, id, path) }
}

/**
 * Lets another program write among `paths`. Nobody can say which it will replace, so all are kept first, and the copies
 * of those that it left alone are dropped. If `work` throws, the program may still be running, and every copy stays.
 */
export async function keepingReplaced<T>(
  workDir: string,
  paths: string[],
  work: () => Promise<T>,
): Promise<{ result: T; replaced: Backup[] }> {
  const earlier = new Set(listBackups(workDir).map(({ id }) => id))
  const kept: Backup[] = []
  for (const path of new Set(paths)) {
    const isCopy = portablePath(workDir, path).startsWith('backups/')
    if (!isCopy && statSync(path, { throwIfNoEntry: false })?.isFile())
      kept.push(await keepCopy(workDir, path, 'replaced'))
  }
  const result = await work()
  const replaced: Backup[] = []
  for (const backup of kept) {
    if ((await markFile(backup.path)).sha256 !== backup.sha256) replaced.push(backup)
    else if (!earlier.has(backup.id)) {
      await removePath(indexPath(workDir, backup.id))
      await removePath(dirname(backup.copy))
    }
  }
  return { result, replaced }
}

/** Newest first. */
export function listBackups(workDir: string): Backup[] {
  return namesIn(join(workDir, 'backups'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readBackup(workDir, basename(name, '.json')) ?? [])
    .sort((a, b) => b.keptAt.localeCompare(a.keptAt))
}

/** A backup's content, proven to be what was kept. */
export async function backupBytes({ copy, sha256 }: Backup): Promise<Uint8Array> {
  if ((await markFile(copy)).sha256 === sha256) return readFileSync(copy)
  throw new InputError({ file: copy, message: 'This copy is missing or damaged.', fix: 'Restore another copy.' })
}

function readBackup(workDir: string, id: string): Backup | undefined {
  const stored = readStored<Omit<Backup, 'id' | 'copy'>>(indexPath(workDir, id), VERSION)
  return stored && { ...stored, id, path: resolve(workDir, stored.path), copy: copyPath(workDir, id, stored.path) }
}

const indexPath = (workDir: string, id: string): string => join(workDir, 'backups', `${id}.json`)
const copyPath = (workDir: string, id: string, path: string): string => join(workDir, 'backups', id, basename(path))
