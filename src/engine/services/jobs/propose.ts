import type { Job } from '../../core/threads/job'
import { type Proposal, type ProposalRequest, proposeConfig } from '../propose/propose'

/** Returns the proposal without its mesh, which is too large to be worth sending to another thread. */
export const propose: Job<
  ProposalRequest,
  Pick<Proposal, 'name' | 'config' | 'text' | 'refit' | 'summary' | 'notes'>
> = async (request) => {
  const { name, config, text, refit, summary, notes } = await proposeConfig(request)
  return { name, config, text, refit, summary, notes }
}
