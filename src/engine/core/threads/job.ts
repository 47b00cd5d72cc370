/** A job is a function that the app or the CLI has the engine's worker thread run. See `src/worker/services.ts`. */
import type { RunEvent } from '../../../shared/events'

/** Something that must not outlive its job, even when the job's thread is ended in a busy loop. */
export type Resource = { kind: 'lock'; ticket: string } | { kind: 'process'; pid: number }

export interface JobHooks<Event = RunEvent> {
  emit(event: Event): void
  signal: AbortSignal
  /** Hands a resource to the host's care until the returned function is called. The worker's host provides it. */
  hold?(resource: Resource): () => void
}

/** A job's input, events and result must be cloneable. */
export type Job<Input, Result, Event = RunEvent> = (input: Input, hooks: JobHooks<Event>) => Promise<Result>
