import type { ConcernId } from '../../shared/concerns'
import type { LogLevel } from '../../shared/events'
import type { Mesh } from '../../shared/model'

/** How long work talks to whoever asked for it. A step's context is one, and so is a test's stand-in. */
export interface Reporter {
  signal: AbortSignal
  /** A warning that names a `concern` needs a waiver before the garment can be signed off. */
  log(level: LogLevel, message: string, concern?: ConcernId): void
  /** `cloth` is what the work has made so far, for a live view. */
  progress(done: number, total: number, cloth?: Mesh): void
  /** Names an input that the config does not, such as an MTL. Its content, or its absence, joins the cache key. */
  dependOn(path: string): void
  /** Writes an output atomically, at a forward-slash path under the work folder. */
  write(relativePath: string, data: Uint8Array | string): Promise<void>
  /** Has a child's process tree ended if the run is cancelled or crashes. Call the result once the child exits. */
  trackProcess(pid: number): () => void
}
