import type { Job } from '../../core/threads/job'
import { QUERIES } from '../preview/queries'

export type Queries = typeof QUERIES

/** Answers one of the 3D view's questions. */
export const job: Job<{ query: keyof Queries; input: unknown }, unknown> = ({ query, input }) =>
  QUERIES[query](input as never)
