import type { EngineComparison } from '../../shared/engine-comparison'
import type { RunRequest } from '../../shared/events'
import type { Job } from '../pipeline/job'
import { compareEngines } from '../tools/studio/compare'

export const job: Job<RunRequest, EngineComparison> = compareEngines
