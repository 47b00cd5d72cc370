import {
  BadgeCheck,
  Check,
  CheckCheck,
  CircleDashed,
  CircleX,
  Clock,
  FileWarning,
  History,
  Layers,
  LoaderCircle,
  type LucideIcon,
} from 'lucide-react'
import type { GarmentEntry } from '../../shared/api/garments'
import type { GarmentState } from '../../shared/status'
import { useActivity } from '../state/runs'
import type { Tone } from '../ui/states'

interface Look {
  label: string
  tone: Tone
  icon: LucideIcon
}

const LOOKS: Record<GarmentState | 'running' | 'queued', Look> = {
  base: { label: 'Base config', tone: 'neutral', icon: Layers },
  broken: { label: 'Broken config', tone: 'bad', icon: FileWarning },
  'never-run': { label: 'Never run', tone: 'neutral', icon: CircleDashed },
  stale: { label: 'Stale', tone: 'warn', icon: History },
  failing: { label: 'Failing', tone: 'bad', icon: CircleX },
  'light-pass': { label: 'Light pass', tone: 'good', icon: Check },
  'deep-pass': { label: 'Deep pass', tone: 'good', icon: CheckCheck },
  'signed-off': { label: 'Signed off', tone: 'accent', icon: BadgeCheck },
  running: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  queued: { label: 'Waiting', tone: 'neutral', icon: Clock },
}

export function lookOf({ state, signoffNote }: GarmentEntry): Look {
  const look = LOOKS[state]
  if (!signoffNote) return look
  if (signoffNote === 'void') return { ...look, label: `${look.label}, sign-off void` }
  return { ...look, label: `${look.label} with waiver`, tone: state === 'signed-off' ? 'warn' : look.tone }
}

/** How a garment's state is worded and coloured, a run in progress included. */
export function useLook(garment: GarmentEntry): Look {
  const activity = useActivity(garment.configPath)
  return activity ? LOOKS[activity] : lookOf(garment)
}
