import {
  Circle,
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CircleSlash,
  CircleX,
  History,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { StepState } from '../../shared/events'
import { Badge, type Tone } from '../ui/states'

export type ShownState = StepState | 'stale'

export const STEP_LOOKS: Record<ShownState, { label: string; tone: Tone; icon: LucideIcon }> = {
  pending: { label: 'Waiting', tone: 'neutral', icon: Circle },
  running: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  passed: { label: 'Passed', tone: 'good', icon: CircleCheck },
  failed: { label: 'Failed', tone: 'bad', icon: CircleX },
  waived: { label: 'Waived', tone: 'warn', icon: TriangleAlert },
  error: { label: 'Error', tone: 'bad', icon: TriangleAlert },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: CircleSlash },
  skipped: { label: 'Skipped', tone: 'neutral', icon: CircleMinus },
  'not-run': { label: 'Not run', tone: 'neutral', icon: CircleDashed },
  stale: { label: 'Out of date', tone: 'warn', icon: History },
}

/** The state of a step or of a whole run. */
export function StateBadge({ state, children }: { state: ShownState; children?: ReactNode }): ReactNode {
  const { label, tone, icon } = STEP_LOOKS[state]
  return (
    <Badge tone={tone} icon={icon}>
      {children ?? label}
    </Badge>
  )
}
