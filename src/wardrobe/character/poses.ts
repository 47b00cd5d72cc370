import { type Stance, stancePose } from '../../engine/core/geometry/stance'
import { both, EXTREMES } from '../../engine/measure/penetration/extremes'
import { loadPose } from '../../engine/measure/penetration/pose-list'
import { InputError } from '../../shared/errors'
import type { Body, Pose } from '../../shared/model'
import type { PoseRef } from '../../shared/reports'
import { STANCE_NAMES } from '../../shared/wardrobe/poses'
import type { CharacterSource } from '../../shared/wardrobe/records'

const RELAXED = both({ armLift: -69, elbow: 12 })
const STANCES = new Map<string, Stance>([
  ['relaxed', RELAXED],
  [
    'stride',
    {
      l: { armLift: -69, armSwing: -16, elbow: 12, legForward: 20, knee: 8 },
      r: { armLift: -69, armSwing: 20, elbow: 28, legForward: -12, knee: 12 },
    },
  ],
  ['reach', { l: { armLift: 35, elbow: 30 }, r: RELAXED.r }],
])

export function parsePose(text: string): PoseRef {
  const name = text.trim().toLowerCase()
  if (name === 'rest') return { source: 'rest' }
  if (STANCES.has(name) || Object.hasOwn(EXTREMES, name)) return { source: 'synthetic', name }
  const [, clip, seconds] = /^(.+)@(\d*\.?\d+)$/.exec(text.trim()) ?? []
  if (clip) return { source: 'clip', clip, seconds: Number(seconds) }
  throw new InputError({
    message: `There is no pose ${text}.`,
    fix: `Choose from ${STANCE_NAMES.join(', ')}, or give a clip and its time in seconds, such as Walk@0.4.`,
  })
}

export function defaultPose({ rig }: Body): PoseRef {
  return stancePose(rig, RELAXED) ? { source: 'synthetic', name: 'relaxed' } : { source: 'rest' }
}

export async function poseOf(body: Body, { pose, anim_packs }: Omit<CharacterSource, 'body_ref'>): Promise<Pose> {
  const stance = pose.source === 'synthetic' ? STANCES.get(pose.name) : undefined
  if (pose.source === 'clip' && anim_packs.length === 0)
    throw new InputError({
      message: `This character has no animation pack to take ${pose.clip} from.`,
      fix: 'Give it one with --anim.',
    })
  return (stance && stancePose(body.rig, stance)) ?? loadPose(body, pose, anim_packs)
}
