/** Changes to several files that are made together or not at all. */
import { movePath, writeAtomic } from '../../io/files/atomic'
import { type ConfigFile, readConfigBytes } from '../config/chain'
import { encodeLike } from '../config/config-text'

export interface FileChange {
  apply(): Promise<void>
  undo(): Promise<void>
}

/** Replaces a config's text, in the encoding that its file has. */
export function rewrite(file: ConfigFile, text: string): FileChange {
  const before = readConfigBytes(file.path)
  const after = encodeLike(before, text, file.path)
  return { apply: () => writeAtomic(file.path, after), undo: () => writeAtomic(file.path, before) }
}

export function move(from: string, to: string): FileChange {
  return { apply: () => movePath(from, to), undo: () => movePath(to, from) }
}

export async function allOrNone(changes: FileChange[]): Promise<void> {
  const done: FileChange[] = []
  try {
    for (const change of changes) {
      await change.apply()
      done.unshift(change)
    }
  } catch (error) {
    // One file that stays locked must not keep the others from going back, and its error is the one to show.
    const stuck: unknown[] = []
    for (const change of done) await change.undo().catch((undoError) => stuck.push(undoError))
    throw stuck[0] ?? error
  }
}
