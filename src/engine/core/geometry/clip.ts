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

/** The times at which a baked clip has keys: every frame that the game shows, and the clip's end. */
export function keyTimes(clip: Clip): Float32Array {
  return Float32Array.from(new Set([...frameTimes(clip, 'all'), clip.seconds]))
}

/** The rig's pose at a moment of a clip. Nodes without a track keep their rest transform. */
export function samplePose(rig: Rig, clip: Clip, seconds: number): Pose {
  const pose = clonePose(rig.rest)
  for (const track of clip.tracks) {
    const { path } = track
    sampleTrack(
      track,
      seconds,
      path === 'rotation' ? pose.rotations : path === 'scale' ? pose.scales : pose.translations,
    )
  }
  pose.moment = { clip, seconds }
  return pose
}

const from = new Float32Array(4)
const to = new Float32Array(4)
const sampled = new Float32Array(4)

/** Interpolates as the glTF 2.0 specification's appendix C does, and writes the value at its node's place in `target`. */
function sampleTrack({ node, times, values, interpolation, path }: Track, seconds: number, target: Float32Array): void {
  const size = path === 'rotation' ? 4 : 3
  const cubic = interpolation === 'CUBICSPLINE'
  // A cubic key holds an in-tangent, a value and an out-tangent.
  const stride = cubic ? size * 3 : size
  let next = 0
  while (next < times.length && times[next] <= seconds) next++
  const key = Math.max(0, next - 1)
  const at = key * stride + (cubic ? size : 0)
  if (next === 0 || next === times.length || interpolation === 'STEP') {
    for (let i = 0; i < size; i++) sampled[i] = values[at + i]
  } else {
    const span = times[next] - times[key]
    const t = (seconds - times[key]) / span
    for (let i = 0; i < size; i++) {
      from[i] = values[at + i]
      to[i] = values[at + stride + i]
    }
    if (cubic) {
      const blend = t * t * (3 - 2 * t)
      for (let i = 0; i < size; i++) {
        const [leaving, arriving] = [values[at + size + i], values[at + size * 2 + i]]
        sampled[i] = from[i] + (to[i] - from[i]) * blend + span * t * (1 - t) * ((1 - t) * leaving - t * arriving)
      }
    } else if (path === 'rotation') quat.slerp(sampled, from, to, t)
    else for (let i = 0; i < size; i++) sampled[i] = from[i] + (to[i] - from[i]) * t
  }
  if (path === 'rotation') quat.normalize(sampled, sampled)
  for (let i = 0; i < size; i++) target[node * size + i] = sampled[i]
}
