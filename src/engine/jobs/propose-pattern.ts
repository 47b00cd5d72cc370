import { type PatternRequest, proposePattern } from '../pattern/propose-pattern'
import type { Job } from '../pipeline/job'

export const job: Job<PatternRequest, string> = proposePattern
