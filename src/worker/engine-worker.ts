import { availableParallelism } from 'node:os'
import { Worker } from 'node:worker_threads'
import type { JobHooks } from '../engine/core/threads/job'
import { type Connection, connectToThread } from '../engine/core/threads/rpc'
import { builtPath } from '../engine/package-paths'
import { HeldResources } from '../engine/pipeline/runner/held-resources'
import { endSummary, newSummary, withStep } from '../engine/pipeline/runner/summary'
import { InputError } from '../shared/errors'
import type { RunEvent, RunRequest, RunSummary } from '../shared/events'
import type { HostApi, JobCall, SERVICES, ServiceName, WorkerApi } from './services'

/** How long a cancelled job has to stop by itself before its thread is ended. */
const GRACE_MS = 250
/** More threads than this on one job cost more memory and warming up than they save time. */
const MOST_THREADS = 4

export interface CallOptions<Event> {
  emit?(event: Event): void
  signal?: AbortSignal
  /** How many cores the job may use. Default: all. */
  cores?: number
}

/** A job as its caller sees it. It rejects with an `InputError`, or with the signal's reason after a cancel. */
type RemoteJob<Job> = Job extends (input: infer Input, hooks: JobHooks<infer Event>) => infer Result
  ? (input: Input, options?: CallOptions<Event>) => Promise<Awaited<Result>>
  : never
type JobsOf<Name extends ServiceName> = Awaited<ReturnType<(typeof SERVICES)[Name]>>
export type RemoteService<Name extends ServiceName> = { [Job in keyof JobsOf<Name>]: RemoteJob<JobsOf<Name>[Job]> }

export interface EngineWorkerOptions {
  /** A service whose code is loaded at once, while the caller gets ready. */
  preload?: ServiceName
  /** The thread's script. Default: the built `worker.js`. */
  entry?: string
}

/**
 * A warm worker thread for the engine. Calls run one after another. A thread that crashes, or that does not heed a
 * cancel, is ended along with its locks and child processes, and the next call gets a new one.
 */
export class EngineWorker {
  private running?: { thread: Worker; remote: Connection<WorkerApi> }
  /** The listener of the job in progress, and its locks and child processes. */
  private emit?: (event: unknown) => void
  private readonly held = new HeldResources()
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
      return await this.service('run').runGarment(request, { emit: follow, signal, cores })
    } catch (error) {
      if (latest.status !== 'running') return latest
      const summary = endSummary(latest, { error, cancelled: signal?.aborted })
      // If the disk refuses, the garment's next run writes this one's ending.
      await (await import('../engine/pipeline/runner/history')).recordEnding(summary).catch(() => {})
      follow({ type: 'run-end', summary })
      return summary
    }
  }

  /**
   * The jobs of one of `SERVICES`, run on this worker's thread.
   *
   * @example await worker.service('check').checkGarments(request, { signal })
   */
  service<Name extends ServiceName>(
    service: Name,
    ...[options]: Parameters<(typeof SERVICES)[Name]>
  ): RemoteService<Name> {
    const remoteJob = (job: string) => (input: unknown, callOptions?: CallOptions<unknown>) =>
      this.enqueue({ service, options, job, input }, callOptions)
    // `await` looks for a `then` on whatever it is given.
    return new Proxy({} as RemoteService<Name>, {
      get: (_, job: string) => (job === 'then' ? undefined : remoteJob(job)),
    })
  }

  /** Ends the thread and whatever it is doing. An idle worker does not keep the process alive even without this. */
  async close(): Promise<void> {
    this.closed = true
    await this.running?.thread.terminate()
    await this.queue
  }

  private warmThread(): NonNullable<EngineWorker['running']> {
    if (this.running) return this.running
    const { entry = builtPath('main', 'worker.js'), preload } = this.options
    const thread = new Worker(entry, { workerData: { preload } })
    thread.once('exit', () => {
      this.running = undefined
    })
    const host: HostApi = {
      emit: (event) => this.emit?.(event),
      hold: (id, resource) => this.held.add(id, resource),
      release: (id) => this.held.forget(id),
    }
    this.running = { thread, remote: connectToThread<WorkerApi>(thread, 'The engine', host) }
    return this.running
  }

  private enqueue(call: JobCall, options: CallOptions<unknown> = {}): Promise<unknown> {
    const turn = this.queue
    const result = untilAborted(turn, options.signal).then(() => this.dispatch(call, options))
    this.queue = Promise.allSettled([turn, result]).then(() => undefined)
    return result
  }

  private async dispatch(call: JobCall, options: CallOptions<unknown>): Promise<unknown> {
    const { emit, signal, cores = availableParallelism() } = options
    signal?.throwIfAborted()
    if (this.closed) throw new InputError({ message: 'The engine has been shut down.' })
    const { thread, remote } = this.warmThread()
    let ending: Promise<unknown> | undefined
    let grace: NodeJS.Timeout | undefined
    const cancel = (): void => {
      // A thread that has stopped needs no cancel.
      remote.cancel().catch(() => {})
      grace = setTimeout(() => {
        ending = thread.terminate()
      }, GRACE_MS)
    }
    this.emit = emit
    thread.ref()
    signal?.addEventListener('abort', cancel)
    try {
      return await remote.run(call, Math.min(cores, MOST_THREADS) - 1)
    } catch (error) {
      throw signal?.aborted ? signal.reason : error
    } finally {
      clearTimeout(grace)
      signal?.removeEventListener('abort', cancel)
      await ending
      this.emit = undefined
      thread.unref()
      await this.held.releaseAll()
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
