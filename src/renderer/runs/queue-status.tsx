import type { ReactNode } from 'react'
import { queueFraction } from '../../shared/api/runs'
import type { RunSummary } from '../../shared/events'
import { useRuns } from '../state/runs'
import { useWorkspace } from '../state/workspace'
import { formatDuration } from '../ui/format'
import { Progress } from '../ui/states'
import { STEP_LOOKS } from './step-look'

function outcomeOf({ name, status, ms }: RunSummary): string {
  if (status === 'cancelled') return `${name}: cancelled`
  const outcome = status === 'waived' ? 'passed with a waiver' : STEP_LOOKS[status].label.toLowerCase()
  return `${name}: ${outcome} in ${formatDuration(ms)}`
}

/** What is running, or how the last run ended. A screen reader hears each change. */
export function QueueStatus(): ReactNode {
  const queue = useRuns((state) => state.queue)
  const summary = useRuns((state) => state.live?.summary)
  const name = useWorkspace((state) => state.garments?.get(queue.active ?? '')?.name)
  const total = queue.done + 1 + queue.waiting.length
  return (
    <div className="queue-status row muted">
      <span role="status" className="ellipsis">
        {queue.active
          ? `Running ${name}${total > 1 ? ` (${queue.done + 1} of ${total})` : ''}`
          : summary && outcomeOf(summary)}
      </span>
      {queue.active && (
        <Progress
          label="All runs"
          fraction={queueFraction(queue, summary?.status === 'running' ? summary : undefined)}
        />
      )}
    </div>
  )
}
