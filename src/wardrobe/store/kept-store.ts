import { statSync } from 'node:fs'
import { join } from 'node:path'
import { DATABASE_FILE, Store } from './store'

let kept: { store: Store; key: string } | undefined

/**
 * The thread's one connection to a wardrobe. A closed libSQL connection holds its file until the garbage collector
 * frees it, so a new one is opened only for another wardrobe or user, or after the file has been replaced.
 */
export function keptStore(folder: string, userId?: string): Store {
  const keyNow = (): string => JSON.stringify([folder, userId, fileId(join(folder, DATABASE_FILE))])
  if (kept?.key === keyNow()) {
    // Another version of the program may have written to it since the last job.
    kept.store.migrate()
    return kept.store
  }
  const store = new Store(folder, userId)
  kept?.store.close()
  kept = { store, key: keyNow() }
  return store
}

function fileId(path: string): string | undefined {
  try {
    return String(statSync(path, { bigint: true }).ino)
  } catch {
    // Opening the store says what is wrong with the path.
    return undefined
  }
}
