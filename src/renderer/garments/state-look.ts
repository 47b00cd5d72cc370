import {
  BadgeCheck,
  Check,
  CheckCheck,
  CircleDashed,
  CircleDotDashed,
  CircleX,
  Clock,
  FileWarning,
  History,
  Layers,
  LoaderCircle,
  type LucideIcon,
  PackageOpen,
} from 'lucide-react'
import type { GarmentEntry } from '../../shared/api/garments'
import { type GarmentState, STATE_WORDS } from '../../shared/status'
import { useActivity } from '../state/runs'
import type { Tone } from '../ui/states'

interface Look {
  label: string
  tone: Tone
  icon: LucideIcon
}

export const STATE_LOOKS: Record<GarmentState, Omit<Look, 'label'>> = {
  base: { tone: 'neutral', icon: Layers },
  broken: { tone: 'bad', icon: FileWarning },
  'never-run': { tone: 'neutral', icon: CircleDashed },
  stale: { tone: 'warn', icon: History },
  partial: { tone: 'neutral', icon: CircleDotDashed },
  unexported: { tone: 'warn', icon: PackageOpen },
  failing: { tone: 'bad', icon: CircleX },
  'light-pass': { tone: 'good', icon: Check },
  'deep-pass': { tone: 'good', icon: CheckCheck },
  'signed-off': { tone: 'accent', icon: BadgeCheck },
}

const ACTIVITY_LOOKS: Record<'running' | 'queued', Look> = {
  running: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  queued: { label: 'Waiting', tone: 'neutral', icon: Clock },
}

export function lookOf({ state, signoffNote }: GarmentEntry): Look {
  const look = { ...STATE_LOOKS[state], label: STATE_WORDS[state] }
  if (!signoffNote) return look
  if (signoffNote === 'void') return { ...look, label: `${look.label}, sign-off void` }
  return { ...look, label: `${look.label} with waiver`, tone: state === 'signed-off' ? 'warn' : look.tone }
}

/** How a garment's state is worded and coloured, a run in progress included. */
export function useLook(garment: GarmentEntry): Look {
  const activity = useActivity(garment.configPath)
  return activity ? ACTIVITY_LOOKS[activity] : lookOf(garment)
}
