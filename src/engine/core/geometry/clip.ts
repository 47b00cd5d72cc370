import { quat } from 'gl-matrix'
import type { Clip, Pose, Rig, Track } from '../../../shared/model'
import { clonePose } from './rig'

export const FRAMES_PER_SECOND = 30

/** When a clip's sampled frames fall: at `i / N` of its length, and for `all` at every frame that the game shows. */
export function frameTimes(clip: Clip, frames: number | 'all'): number[] {
  if (frames !== 'all') return Array.from({ length: frames }, (_, i) => (i / frames) * clip.seconds)
  const count = Math.max(1, Math.ceil(clip.seconds * FRAMES_PER_SECOND - 1e-3))
  return Array.from({ length: count }, (_, i) => i / FRAMES_PER_SECOND)
}

/** The rig's pose at a moment of a clip. Nodes without a track keep their rest transform. */
export function samplePose(rig: Rig, clip: Clip, seconds: number): Pose {
  const pose = clonePose(rig.rest)
  const targets = { translation: pose.translations, rotation: pose.rotations, scale: pose.scales }
  for (const track of clip.tracks) {
    const size = track.path === 'rotation' ? 4 : 3
    sampleTrack(track, seconds, targets[track.path].subarray(track.node * size, (track.node + 1) * size))
  }
  pose.moment = { clip, seconds }
  return pose
}

/** Interpolates as the glTF 2.0 specification's appendix C does. */
function sampleTrack({ times, values, interpolation, path }: Track, seconds: number, target: Float32Array): void {
  const size = target.length
  const cubic = interpolation === 'CUBICSPLINE'
  // A cubic key holds an in-tangent, a value and an out-tangent.
  const keyValue = (key: number, element = 1): Float32Array => {
    const start = (cubic ? key * 3 + element : key) * size
    return values.subarray(start, start + size)
  }
  const next = times.findIndex((time) => time > seconds)
  const key = next < 0 ? times.length - 1 : Math.max(0, next - 1)
  if (next <= 0 || interpolation === 'STEP') target.set(keyValue(key))
  else {
    const span = times[next] - times[key]
    const t = (seconds - times[key]) / span
    const [from, to] = [keyValue(key), keyValue(next)]
    if (cubic) {
      const [leaving, arriving] = [keyValue(key, 2), keyValue(next, 0)]
      const blend = t * t * (3 - 2 * t)
      for (let i = 0; i < size; i++) {
        target[i] = from[i] + (to[i] - from[i]) * blend + span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i])
      }
    } else if (path === 'rotation') quat.slerp(target, from, to, t)
    else for (let i = 0; i < size; i++) target[i] = from[i] + (to[i] - from[i]) * t
  }
  if (path === 'rotation') quat.normalize(target, target)
}
