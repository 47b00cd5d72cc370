/**
 * Everything that the app and the CLI can have a worker thread do. A service is a set of jobs whose code is loaded
 * together, when the first of them is called. `EngineWorker.service` takes its types from this table.
 */
import type { JobHooks, Resource } from '../engine/core/threads/job'
import type { SessionOptions } from '../wardrobe/wardrobe'

// biome-ignore lint/suspicious/noExplicitAny: each service has its own kind of event.
export type Service = Record<string, (input: never, hooks: JobHooks<any>) => unknown>

export const SERVICES = {
  batch: () => import('../engine/services/jobs/batch'),
  blender: () => import('../engine/services/jobs/blender'),
  check: () => import('../engine/services/jobs/check'),
  compare: async () => ({ compareEngines: (await import('../engine/services/compare/compare')).compareEngines }),
  drapePreview: () => import('../engine/services/jobs/drape-preview'),
  gameFrame: () => import('../engine/services/jobs/game-frame'),
  gameView: () => import('../engine/services/jobs/game-view'),
  gate: () => import('../engine/services/jobs/gate'),
  importPreview: () => import('../engine/services/jobs/import-preview'),
  mdScript: () => import('../engine/services/jobs/md-script'),
  outfit: () => import('../engine/services/jobs/outfit'),
  outfitPairs: () => import('../engine/services/jobs/outfit-pairs'),
  outfitView: () => import('../engine/services/jobs/outfit-view'),
  pattern: () => import('../engine/services/jobs/pattern'),
  preview: async () => (await import('../engine/services/preview/queries')).QUERIES,
  propose: () => import('../engine/services/jobs/propose'),
  records: async () => (await import('../engine/services/jobs/records')).RECORD_JOBS,
  run: async () => ({ runGarment: (await import('../engine/pipeline/runner/run')).runGarment }),
  savings: () => import('../engine/services/jobs/savings'),
  stock: () => import('../engine/services/jobs/stock'),
  wardrobe: async (options?: SessionOptions) => (await import('../wardrobe/wardrobe')).wardrobeJobs(options),
} satisfies Record<string, (options: never) => Promise<Service>>

export type ServiceName = keyof typeof SERVICES

export interface JobCall {
  service: ServiceName
  /** The argument of the service's entry in `SERVICES`, if it takes one. */
  options?: unknown
  job: string
  input: unknown
}

/** What the worker thread serves. It runs one job at a time, with at most this many helper threads. */
export interface WorkerApi {
  run(call: JobCall, helpers: number): Promise<unknown>
  cancel(): void
}

/** What the worker thread tells its host during a job. */
export interface HostApi {
  emit(event: unknown): void
  hold(id: number, resource: Resource): void
  release(id: number): void
}
