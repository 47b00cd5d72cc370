import { setImmediate } from 'node:timers/promises'
import { runSetsTogether } from '../../../engine/adapters/godot/run-sets'
import { withStep } from '../../../engine/pipeline/runner/summary'
import { innerFirst } from '../../../engine/project/config/wear-over'
import { queueFraction, type RunQueue, runsApi } from '../../../shared/api/runs'
import type { RunEvent, RunRequest, RunSummary } from '../../../shared/events'
import { catalogOf } from '../catalog/catalog'
import { askToAllow } from '../core/allow-folder'
import { type Host, perHost } from '../core/host'
import { hostWorker } from '../core/workers'
import { consentOf } from '../studio/consent'
import { endNotice } from './end-notice'

/** Events reach the page in batches, which are small enough not to stall it. */
const BATCH = { ms: 40, events: 4000 }

interface Waiting {
  request: RunRequest
  settle(summary: RunSummary | undefined): void
}

export const runWorker = hostWorker('run')

/** Runs garments one after another, and keeps the page and the taskbar informed. */
class Queue {
  private readonly waiting: Waiting[] = []
  private active?: { configPath: string; controller: AbortController; summary?: RunSummary }
  private ended: RunSummary[] = []
  private draining?: Promise<void>
  private batch: RunEvent[] = []
  private timer?: NodeJS.Timeout

  constructor(private readonly host: Host) {
    host.on('workspace', () => this.cancel())
    host.onClose(() => this.cancel())
  }

  get state(): RunQueue {
    const waiting = this.waiting.map(({ request }) => request.configPath)
    return { active: this.active?.configPath, waiting, done: this.ended.length }
  }

  has(configPath: string): boolean {
    const { active, waiting } = this.state
    return active === configPath || waiting.includes(configPath)
  }

  async idle(): Promise<void> {
    while (this.draining) await this.draining
  }

  async add(requests: RunRequest[]): Promise<RunSummary[]> {
    const ordered = requests.length > 1 ? (await innerFirst(requests)).map(({ run }) => run) : requests
    return runSetsTogether(ordered, (some) => this.enqueue(some))
  }

  private async enqueue(requests: RunRequest[]): Promise<RunSummary[]> {
    const summaries = requests.map(
      (request) => new Promise<RunSummary | undefined>((settle) => this.waiting.push({ request, settle })),
    )
    if (this.draining) this.announce()
    else if (requests.length > 0) this.draining = this.drain()
    return (await Promise.all(summaries)).filter((summary) => summary !== undefined)
  }

  cancel(): void {
    for (const { settle } of this.waiting.splice(0)) settle(undefined)
    this.active?.controller.abort()
  }

  private async drain(): Promise<void> {
    for (let next = this.waiting.shift(); next; next = this.waiting.shift()) {
      const summary = await this.run(next.request)
      this.ended.push(summary)
      next.settle(summary)
      // A set's second pass is added once its first has settled, and belongs to the same queue.
      await setImmediate()
    }
    const notice = endNotice(this.ended)
    this.active = undefined
    this.draining = undefined
    this.ended = []
    this.announce()
    if (!notice) return
    this.host.send(runsApi, 'finished', notice)
    this.host.platform.window?.notify(notice.title, notice.text)
  }

  private async run(request: RunRequest): Promise<RunSummary> {
    const { configPath } = request
    const catalog = catalogOf(this.host)
    const controller = new AbortController()
    this.active = { configPath, controller }
    catalog.running = configPath
    this.announce()
    if (!(await consentOf(this.host).allows(request, controller.signal))) this.cancel()
    const summary = await runWorker(this.host).run(request, {
      emit: (event) => this.pass(event),
      signal: controller.signal,
    })
    this.flush()
    catalog.running = undefined
    await catalog.refresh([configPath]).catch(console.warn)
    // Nobody is waiting on a run that a saved file started, so it raises no dialog.
    const mayAsk = request.trigger !== 'watcher' && !controller.signal.aborted
    const isAllowed = mayAsk && (await askToAllow(this.host, summary.problem).catch(console.warn))
    return isAllowed ? this.run(request) : summary
  }

  private pass(event: RunEvent): void {
    if (this.active && event.type === 'run-start') this.active.summary = event.summary
    if (this.active?.summary && event.type === 'step') {
      this.active.summary = withStep(this.active.summary, event.step)
      this.showProgress()
    }
    this.batch.push(event)
    if (this.batch.length >= BATCH.events) this.flush()
    else this.timer ??= setTimeout(() => this.flush(), BATCH.ms)
  }

  private flush(): void {
    clearTimeout(this.timer)
    this.timer = undefined
    if (this.batch.length > 0) this.host.send(runsApi, 'events', this.batch)
    this.batch = []
  }

  private announce(): void {
    this.host.send(runsApi, 'queue', this.state)
    this.showProgress()
  }

  private showProgress(): void {
    this.host.platform.window?.setProgress(this.active && queueFraction(this.state, this.active.summary))
  }
}

export const runQueueOf = perHost((host) => new Queue(host))
