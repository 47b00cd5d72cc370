import type { RunRequest, RunSummary } from '../../shared/events'
import type { Job } from '../pipeline/job'
import { runGarment } from '../pipeline/run'

export const job: Job<RunRequest, RunSummary> = runGarment
