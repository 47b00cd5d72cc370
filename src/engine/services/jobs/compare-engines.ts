import type { EngineComparison } from '../../../shared/engine-comparison'
import type { RunRequest } from '../../../shared/events'
import type { Job } from '../../core/threads/job'
import { compareEngines } from '../compare/compare'

export const job: Job<RunRequest, EngineComparison> = compareEngines
