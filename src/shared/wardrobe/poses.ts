import type { PoseRef } from '../reports'

/** The poses that need no animation pack. */
export const STANCE_NAMES = ['relaxed', 'stride', 'reach', 'rest'] as const

/** A pose as it is typed: a stance's name, or a clip and a time in seconds. */
export function poseText(pose: PoseRef): string {
  if (pose.source === 'clip') return `${pose.clip}@${pose.seconds}`
  return pose.source === 'rest' ? 'rest' : pose.name
}
