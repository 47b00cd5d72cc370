/** The protocol between the engine's worker thread and its host. */
import type { Problem } from '../../../shared/errors'
import type { RunEvent } from '../../../shared/events'

/** Something that must not outlive its job, even when the job's thread is ended in a busy loop. */
export type Resource = { kind: 'lock'; ticket: string } | { kind: 'process'; pid: number }

export interface JobHooks<Event = RunEvent> {
  emit(event: Event): void
  signal: AbortSignal
  /** Hands a resource to the host's care until the returned function is called. The worker's host provides it. */
  hold?(resource: Resource): () => void
}

/** Each file under `engine/jobs/` exports one of these as `job`. Its input, events and result must be cloneable. */
export type Job<Input, Result, Event = RunEvent> = (input: Input, hooks: JobHooks<Event>) => Promise<Result>

export type HostMessage = { type: 'start'; name: string; input: unknown; helpers: number } | { type: 'cancel' }

export type WorkerMessage =
  | { type: 'event'; event: unknown }
  | { type: 'hold'; id: number; resource: Resource }
  | { type: 'release'; id: number }
  | { type: 'result'; result: unknown }
  | { type: 'problem'; problem: Problem }
