import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import { InputError } from '../../../shared/errors'
import type { RunEvent, RunRequest, RunSummary } from '../../../shared/events'
import type { HostMessage, Job, WorkerMessage } from '../../core/threads/job'
import { builtPath } from '../../package-paths'
import { HeldResources } from '../../pipeline/runner/held-resources'
import { endSummary, newSummary, withStep } from '../../pipeline/runner/summary'

/** How long a cancelled job has to stop by itself before its thread is ended. */
const GRACE_MS = 250
/** More threads than this on one job cost more memory and warming up than they save time. */
const MOST_THREADS = 4

type AnyJob = Job<never, unknown, never>
type EventOf<J extends AnyJob> = Parameters<Parameters<J>[1]['emit']>[0]

export interface CallOptions<Event> {
  emit?(event: Event): void
  signal?: AbortSignal
  /** How many cores the job may use. Default: all. */
  cores?: number
}

export interface EngineWorkerOptions {
  /** A job whose code is loaded at once, while the caller gets ready. */
  preload?: string
  /** The thread's script. Default: the built `worker.js`. */
  entry?: string
}

/**
 * A warm worker thread for the engine. Calls run one after another. A thread that crashes, or that does not heed a
 * cancel, is ended along with its locks and child processes, and the next call gets a new one.
 */
export class EngineWorker {
  private thread?: Worker
  private queue: Promise<unknown> = Promise.resolve()
  private closed = false

  constructor(private readonly options: EngineWorkerOptions = {}) {
    this.warmThread()
  }

  /** Runs a garment. It never rejects, and always emits `run-end`: a crash or a cancel is in the summary. */
  async run(request: RunRequest, { emit, signal, cores }: CallOptions<RunEvent> = {}): Promise<RunSummary> {
    let latest = newSummary(request.configPath)
    const follow = (event: RunEvent): void => {
      if (event.type === 'run-start' || event.type === 'run-end') latest = event.summary
      if (event.type === 'step') latest = withStep(latest, event.step)
      emit?.(event)
    }
    try {
      return await this.call<Job<RunRequest, RunSummary>>('run', request, { emit: follow, signal, cores })
    } catch (error) {
      if (latest.status === 'running')
        follow({ type: 'run-end', summary: endSummary(latest, { error, cancelled: signal?.aborted }) })
      return latest
    }
  }

  /**
   * Runs `engine/jobs/<name>.ts`. It rejects with an `InputError`, or with the signal's reason after a cancel.
   *
   * @example worker.call<typeof import('../jobs/check').job>('check', request, { signal })
   */
  call<J extends Job<never, unknown, EventOf<J>>>(
    name: string,
    input: Parameters<J>[0],
    options: CallOptions<EventOf<J>> = {},
  ): Promise<Awaited<ReturnType<J>>> {
    const turn = this.queue
    const result = untilAborted(turn, options.signal).then(() => this.dispatch(name, input, options))
    this.queue = Promise.allSettled([turn, result]).then(() => undefined)
    return result as Promise<Awaited<ReturnType<J>>>
  }

  /** Ends the thread and whatever it is doing. An idle worker does not keep the process alive even without this. */
  async close(): Promise<void> {
    this.closed = true
    await this.thread?.terminate()
    await this.queue
  }

  private warmThread(): Worker {
    if (this.thread) return this.thread
    const { entry = builtPath('main', 'worker.js'), preload } = this.options
    const thread = new Worker(entry, { workerData: { preload } })
    // A call reports its own crash; between calls there is nobody to tell.
    thread.on('error', () => {})
    thread.once('exit', () => {
      this.thread = undefined
    })
    thread.unref()
    this.thread = thread
    return thread
  }

  private async dispatch(name: string, input: unknown, options: CallOptions<unknown>): Promise<unknown> {
    const { emit, signal, cores = availableParallelism() } = options
    signal?.throwIfAborted()
    if (this.closed) throw new InputError({ message: 'The engine has been shut down.' })
    const thread = this.warmThread()
    const post = (message: HostMessage): void => thread.postMessage(message)
    const held = new HeldResources()
    const listeners: { message?(message: WorkerMessage): void; error?(error: Error): void; exit?(): void } = {}
    let ending: Promise<unknown> | undefined
    let grace: NodeJS.Timeout | undefined
    const cancel = (): void => {
      post({ type: 'cancel' })
      grace = setTimeout(() => {
        ending = thread.terminate()
      }, GRACE_MS)
    }
    try {
      return await new Promise((resolve, reject) => {
        let crash = 'it exited'
        listeners.message = (message) => {
          if (message.type === 'event') emit?.(message.event)
          else if (message.type === 'hold') held.add(message.id, message.resource)
          else if (message.type === 'release') held.forget(message.id)
          else if (message.type === 'result') resolve(message.result)
          else reject(signal?.aborted ? signal.reason : new InputError(message.problem))
        }
        listeners.error = (error) => {
          crash = error.message
        }
        listeners.exit = () =>
          reject(signal?.aborted ? signal.reason : new InputError({ message: `The engine stopped: ${crash}.` }))
        for (const [event, listener] of Object.entries(listeners)) thread.on(event, listener)
        thread.ref()
        signal?.addEventListener('abort', cancel)
        post({ type: 'start', name, input, helpers: Math.min(cores, MOST_THREADS) - 1 })
      })
    } finally {
      clearTimeout(grace)
      signal?.removeEventListener('abort', cancel)
      await ending
      for (const [event, listener] of Object.entries(listeners)) thread.off(event, listener)
      thread.unref()
      await held.releaseAll()
    }
  }
}

/** Waits for a turn in the queue, but not past a cancel. */
function untilAborted(turn: Promise<unknown>, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const go = (): void => {
      signal?.removeEventListener('abort', go)
      resolve()
    }
    signal?.addEventListener('abort', go)
    if (signal?.aborted) go()
    void turn.then(go)
  })
}
