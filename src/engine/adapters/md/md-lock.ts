import { userDataPath } from '../../io/files/user-data'
import { type FolderHooks, whileLocked } from '../../project/work/work-folder'

/**
 * The wait for Marvelous Designer has no limit. Each stage has its own, so the wait ends however many garments are
 * ahead.
 */
const PATIENCE_MS = Infinity

/**
 * Marvelous Designer has one scene, which must stay a garment's from draft to publish. Another garment's draft in
 * between would be draped and published in its place.
 */
export function withMdToItself<T>(hooks: FolderHooks, work: () => Promise<T>): Promise<T> {
  return whileLocked(userDataPath('md', 'lock'), hooks, work, PATIENCE_MS)
}
