import type { ReactNode } from 'react'
import { queueFraction } from '../../shared/api/runs'
import { useRuns } from '../state/runs'
import { useWorkspace } from '../state/workspace'
import { formatDuration } from '../ui/format'
import { Progress } from '../ui/states'
import { STEP_LOOKS } from './step-look'

/** What is running, or how the last run ended. A screen reader hears each change. */
export function QueueStatus(): ReactNode {
  const queue = useRuns((state) => state.queue)
  const summary = useRuns((state) => state.live?.summary)
  const name = useWorkspace((state) => state.garments?.get(queue.active ?? '')?.name)
  const total = queue.done + 1 + queue.waiting.length
  const ended =
    summary && `${summary.name}: ${STEP_LOOKS[summary.status].label.toLowerCase()} in ${formatDuration(summary.ms)}`
  return (
    <div className="queue-status row muted">
      <span role="status" className="ellipsis">
        {queue.active ? `Running ${name}${total > 1 ? ` (${queue.done + 1} of ${total})` : ''}` : ended}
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
