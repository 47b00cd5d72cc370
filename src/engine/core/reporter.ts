import type { ConcernId } from '../../shared/concerns'
import type { LogLevel } from '../../shared/events'
import type { Mesh } from '../../shared/model'

/** The interface through which long-running work reports to its caller. A step's context implements it. */
export interface Reporter {
  signal: AbortSignal
  /** A warning that names a `concern` needs a waiver before the garment can be signed off. */
  log(level: LogLevel, message: string, concern?: ConcernId): void
  /** Reports progress. `cloth` is what the work has made so far, for a live view. */
  progress(done: number, total: number, cloth?: Mesh): void
  /** Names an input that the config does not, such as an MTL. Its content, or its absence, joins the cache key. */
  dependOn(path: string): void
  /** Writes an output atomically, at a forward-slash path under the work folder. */
  write(relativePath: string, data: Uint8Array | string): Promise<void>
  /** Has a child's process tree ended if the run is cancelled or crashes. Call the result once the child exits. */
  trackProcess(pid: number): () => void
}
