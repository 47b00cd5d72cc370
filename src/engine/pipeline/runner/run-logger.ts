import type { LogLevel, RunEvent, StepId } from '../../../shared/events'
import type { Mesh } from '../../../shared/model'

const PROGRESS_EVERY_MS = 50

/** Makes a run's log and progress events, timed and labelled with the step under way. */
export class RunLogger {
  step?: StepId
  private readonly startMs = performance.now()
  private progressMs = Number.NEGATIVE_INFINITY

  constructor(private readonly emit: (event: RunEvent) => void) {}

  readonly log = (level: LogLevel, message: string): void => {
    this.emit({ type: 'log', ms: Math.round(performance.now() - this.startMs), level, step: this.step, message })
  }

  progress(done: number, total: number, cloth?: Mesh): void {
    const nowMs = performance.now()
    if (!this.step || (done < total && nowMs - this.progressMs < PROGRESS_EVERY_MS)) return
    this.progressMs = nowMs
    this.emit({ type: 'progress', step: this.step, done, total, cloth })
  }
}
