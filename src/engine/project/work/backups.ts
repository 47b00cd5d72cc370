/**
 * Copies of files that were replaced, or signed off, under `work/<name>/backups/`. They are never pruned, so equal bytes
 * are stored once: as hard links, and a signed-off GLB in pieces, each of its textures being one.
 */

import { readFileSync, statSync } from 'node:fs'
import { link, mkdir, readFile } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError } from '../../../shared/errors'
import type { Backup } from '../../../shared/history'
import { namesIn, removePath, writeAtomic } from '../../io/files/atomic'
import { writeError } from '../../io/files/file-error'
import { markFile } from '../../io/files/file-mark'
import { hashBytes } from '../../io/files/hash'
import { portablePath } from '../../io/files/portable-path'
import { readStored, writeStored } from '../../io/files/stored'
import { splitAtImages } from '../../io/gltf/split-at-images'
import { CHECKPOINT_TEXTURES } from './work-state'

const VERSION = 1
const PIECES = 'pieces'

/** With `pieces`, the copy is those files of `backups/pieces/` joined. Each is named by its SHA-256. */
type StoredBackup = Backup & { pieces?: string[] }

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
  // Only a signed-off file is stored in pieces. Other copies are named in messages, and so must be whole files.
  const mayBeCut = reason === 'signed-off'
  if (known && (mayBeCut || !known.pieces) && (await contentOf(known))) return known
  const parts = mayBeCut ? splitAtImages(bytes) : []
  const pieces = parts.length > 1 ? parts.map(hashBytes) : undefined
  const stored = { path: original, sha256, bytes: bytes.length, reason, keptAt: new Date().toISOString(), pieces }
  for (const [index, piece] of (pieces ?? []).entries())
    await storeOnce(
      join(workDir, 'backups', PIECES, piece),
      parts[index],
      piece,
      join(workDir, CHECKPOINT_TEXTURES, piece),
    )
  if (!pieces) {
    const twin = listBackups(workDir).find((backup) => backup.sha256 === sha256 && !backup.pieces)
    await storeOnce(copyPath(workDir, id, path), bytes, sha256, twin?.copy)
  }
  await writeStored(indexPath(workDir, id), VERSION, stored)
  return readBackup(workDir, id) as Backup
}

/** Links to `twin` if that has the same content, and the file system has hard links. */
async function storeOnce(path: string, bytes: Uint8Array, sha256: string, twin?: string): Promise<void> {
  if ((await markFile(path)).sha256 === sha256) return
  if (twin && (await markFile(twin)).sha256 === sha256) {
    await mkdir(dirname(path), { recursive: true }).catch((error) => Promise.reject(writeError(error, path)))
    if (
      await link(twin, path).then(
        () => true,
        () => false,
      )
    )
      return
  }
  await writeAtomic(path, bytes)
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

/** Lists a garment's backups, newest first. */
export function listBackups(workDir: string): StoredBackup[] {
  return namesIn(join(workDir, 'backups'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readBackup(workDir, basename(name, '.json')) ?? [])
    .sort((a, b) => b.keptAt.localeCompare(a.keptAt))
}

/** A backup's content, proven to be what was kept. */
export async function backupBytes(backup: StoredBackup): Promise<Uint8Array> {
  const bytes = await contentOf(backup)
  if (bytes) return bytes
  throw new InputError({ file: backup.copy, message: 'This copy is missing or damaged.', fix: 'Restore another copy.' })
}

async function contentOf({ copy, pieces, sha256 }: StoredBackup): Promise<Buffer | undefined> {
  const files = pieces?.map((piece) => join(copy, basename(piece))) ?? [copy]
  const bytes = await Promise.all(files.map((file) => readFile(file))).then(Buffer.concat, () => undefined)
  return bytes && hashBytes(bytes) === sha256 ? bytes : undefined
}

function readBackup(workDir: string, id: string): StoredBackup | undefined {
  const stored = readStored<Omit<StoredBackup, 'id' | 'copy'>>(indexPath(workDir, id), VERSION)
  if (!stored) return undefined
  const copy = stored.pieces ? join(workDir, 'backups', PIECES) : copyPath(workDir, id, stored.path)
  return { ...stored, id, copy, path: resolve(workDir, stored.path) }
}

const indexPath = (workDir: string, id: string): string => join(workDir, 'backups', `${id}.json`)
const copyPath = (workDir: string, id: string, path: string): string => join(workDir, 'backups', id, basename(path))
