/** Identifies a file by its content, and reads it again only when the file system says that it may have changed. */
import { type BigIntStats, statSync } from 'node:fs'
import { fileInAnyCase } from './any-case'
import { hashFile } from './hash'

export interface FileMark {
  /** The content's hash, or null for a file that is missing or cannot be read. */
  sha256: string | null
  bytes: number
  /** The file's size, times and inode. It is present only when an unchanged stamp proves unchanged content. */
  stamp?: string
}

/** A mark that matches no file, so a record that holds it is never reused. */
export const UNKNOWN_FILE: FileMark = { sha256: '', bytes: -1 }
const ABSENT: FileMark = { sha256: null, bytes: 0 }
const recent = new Map<string, { stamp: string; mark: Promise<FileMark> }>()

/** Returns a stamp that changes whenever the file does, to within one tick of the file system's clock. */
export function stampOf(path: string): string {
  return stampFrom(statFile(path))
}

export async function markFile(path: string): Promise<FileMark> {
  const stats = statFile(path)
  if (!stats) return ABSENT
  const stamp = stampFrom(stats)
  const known = recent.get(path)
  if (known?.stamp === stamp) return known.mark
  const settled = hasSettled(stats)
  const mark = hashFile(path).then(
    (sha256): FileMark => ({ sha256, bytes: Number(stats.size), stamp: settled ? stamp : undefined }),
    () => {
      recent.delete(path)
      return ABSENT
    },
  )
  if (settled) recent.set(path, { stamp, mark })
  return mark
}

/** The mark of a file that has just been written with known content. */
export function markWritten(path: string, sha256: string): FileMark {
  const stats = statFile(path)
  return { sha256, bytes: Number(stats?.size ?? 0), stamp: stampFrom(stats) }
}

/** Whether the file still has the mark's content. A file that was only touched gives the mark its new stamp. */
export async function matchesMark(path: string, mark: FileMark): Promise<boolean> {
  const stats = statFile(path)
  // Textures are found in any letter case, so a missing one may since have appeared under another spelling.
  if (!stats) return mark.sha256 === null && !fileInAnyCase(path)
  if (mark.stamp === stampFrom(stats)) return true
  if (mark.sha256 !== null && mark.bytes !== Number(stats.size)) return false
  const current = await markFile(path)
  if (current.sha256 === mark.sha256) mark.stamp = current.stamp
  return current.sha256 === mark.sha256
}

/** Whether two paths lead to one file, through whatever links or letter case. */
export function isSameFile(a: string, b: string): boolean {
  const [first, second] = [statFile(a), statFile(b)]
  if (!first || !second || first.ino === 0n) return a === b
  return first.dev === second.dev && first.ino === second.ino
}

function statFile(path: string): BigIntStats | undefined {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false })
    return stats?.isFile() ? stats : undefined
  } catch {
    // The error is dropped here, since the step that reads the file reports it.
    return undefined
  }
}

function stampFrom(stats: BigIntStats | undefined): string {
  return stats ? `${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}:${stats.ino}` : ''
}

/**
 * Whether a file is old enough for its stamp to be trusted. Within one tick of the clock, two seconds on FAT, it can
 * change and keep its stamp.
 */
function hasSettled({ mtimeNs, mtimeMs, ctimeMs }: BigIntStats): boolean {
  const tickMs = mtimeNs % 10_000_000n === 0n ? 2100 : 25
  return [mtimeMs, ctimeMs].every((ms) => Math.abs(Date.now() - Number(ms)) > tickMs)
}
