import fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { threadId } from 'node:worker_threads'
import { errorCode, writeError } from './file-error'
import { followLinks } from './within'

/** The error codes that Windows gives while a virus scanner, an indexer or an editor has the file open. */
const LOCKED = ['EBUSY', 'EPERM', 'EACCES']
const LOCKED_WAITS_MS = [10, 40, 100, 250, 600, 1000]
/** A file smaller than this is written synchronously, which is quicker than handing it to the thread pool. */
const POOL_BYTES = 256 * 1024
const TEMPORARY = /^\.(.+)\.\d+-\d+-\d+\.tmp$/

let temporaryCount = 0

export interface WriteOptions {
  /**
   * Whether to wait until the disk has the data, which is the default. Turn it off for files that can be made again.
   */
  durable?: boolean
}

/**
 * Replaces a file whole or not at all, making its folder if need be.
 *
 * A large file goes to the thread pool in one piece, so it is written even while this thread computes.
 */
export async function writeAtomic(
  path: string,
  data: Uint8Array | string,
  { durable = true }: WriteOptions = {},
): Promise<void> {
  let temporary: string | undefined
  try {
    const existing = fs.statSync(path, { throwIfNoEntry: false })
    const target = existing ? followLinks(path) : path
    if (!existing) fs.mkdirSync(dirname(target), { recursive: true })
    // The leading dot keeps Godot and file watchers away from it.
    const name = join(dirname(target), `.${basename(target)}.${process.pid}-${threadId}-${temporaryCount++}.tmp`)
    const file = fs.openSync(name, 'w', existing?.isFile() ? existing.mode : undefined)
    temporary = name
    try {
      if (data.length < POOL_BYTES) fs.writeFileSync(file, data)
      else await promisify(fs.writeFile)(file, data)
      if (durable) await promisify(fs.fsync)(file)
    } finally {
      fs.closeSync(file)
    }
    await whenUnlocked(() => fs.promises.rename(name, target))
  } catch (error) {
    if (temporary) fs.rmSync(temporary, { force: true })
    throw writeError(error, path)
  }
}

/** Renames a file or a folder. */
export async function movePath(from: string, to: string): Promise<void> {
  try {
    await whenUnlocked(() => fs.promises.rename(from, to))
  } catch (error) {
    throw writeError(error, from)
  }
}

/** Removes a file or a whole folder, if it is there. */
export async function removePath(path: string): Promise<void> {
  try {
    await whenUnlocked(() => fs.rmSync(path, { force: true, recursive: true }))
  } catch (error) {
    throw writeError(error, path)
  }
}

/**
 * Removes the temporary files that a killed `writeAtomic` left in a folder, for one file or for all. No writer may be
 * running there.
 */
export async function removeUnfinished(folder: string, fileName?: string): Promise<void> {
  for (const name of namesIn(folder)) {
    const meantFor = TEMPORARY.exec(name)?.[1]
    if (meantFor && meantFor === (fileName ?? meantFor)) await removePath(join(folder, name))
  }
}

/** A folder's entries in order; none when there is no such folder. */
export function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder).sort()
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error))) return []
    throw error
  }
}

async function whenUnlocked(change: () => void | Promise<void>): Promise<void> {
  for (const waitMs of LOCKED_WAITS_MS) {
    try {
      return await change()
    } catch (error) {
      if (!LOCKED.includes(errorCode(error))) throw error
      await new Promise((resume) => setTimeout(resume, waitMs))
    }
  }
  await change()
}
