import type { Job } from '../../core/threads/job'
import { type PatternRequest, proposePattern } from '../propose/propose-pattern'

export const job: Job<PatternRequest, string> = proposePattern
