import type { RunRequest, RunSummary } from '../../../shared/events'
import type { Job } from '../../core/threads/job'
import { runGarment } from '../../pipeline/runner/run'

export const job: Job<RunRequest, RunSummary> = runGarment
