import { samplePose } from '../../../src/engine/core/geometry/clip'
import { findLimbs } from '../../../src/engine/core/geometry/limbs'
import { clonePose } from '../../../src/engine/core/geometry/rig'
import { ClipSteps, LEAD_IN_STEPS } from '../../../src/engine/core/geometry/swing-playback'
import { STEP_SECONDS } from '../../../src/engine/core/geometry/swing-solver'
import type { Clip, Pose, Rig } from '../../../src/shared/model'

/** A clip as G5 plays it, at a frame rate: a distant pose that makes a cut, the lead-in, and from `first` on the clip. */
export function playedPoses(rig: Rig, clip: Clip, fps: number): { poses: Pose[]; first: number } {
  const steps = new ClipSteps(rig, clip)
  const perStep = Math.round(fps * STEP_SECONDS)
  const distant = clonePose(rig.rest)
  distant.translations[(findLimbs(rig).hips ?? 0) * 3] += 100
  const poses = Array.from({ length: (steps.count - 1) * perStep + 1 }, (_, frame) =>
    samplePose(rig, clip, steps.secondsAt(frame / perStep)),
  )
  return { poses: [distant, ...poses], first: 1 + LEAD_IN_STEPS * perStep }
}
