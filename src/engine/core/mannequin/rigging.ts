/** Builds rigs, weights and clips from plain descriptions in engine space. */
import { quat } from 'gl-matrix'
import { type Clip, INFLUENCES, type Pose, type Rig, type Skin, type Track, type Vec3 } from '../../../shared/model'
import { gather } from '../geometry/cloth'
import { pointAt } from '../geometry/mesh'
import { clonePose } from '../geometry/rig'

export interface Bone {
  name: string
  parent?: string
  /** Where the joint is at rest. */
  at: Vec3
}

/** Degrees about the engine's X, Y and Z axes by bone name. Z applies first and X last. */
export type BoneAngles = Record<string, Vec3>

const toFileAxes = ([x, y, z]: Vec3): Vec3 => [x, z, -y]

/** Parents must come first. No bone is turned at rest, so every bone's axes are the character's. */
export function buildRig(bones: Bone[]): Rig {
  const names = bones.map((bone) => bone.name)
  const parents = Int32Array.from(bones, (bone) => (bone.parent ? names.indexOf(bone.parent) : -1))
  const translations = bones.flatMap(({ at }, node) => {
    const origin = parents[node] < 0 ? [0, 0, 0] : bones[parents[node]].at
    return toFileAxes([at[0] - origin[0], at[1] - origin[1], at[2] - origin[2]])
  })
  const rest = {
    translations: Float32Array.from(translations),
    rotations: Float32Array.from(bones.flatMap(() => [0, 0, 0, 1])),
    scales: new Float32Array(bones.length * 3).fill(1),
  }
  return { names, parents, joints: names.map((_, node) => node), rest }
}

/** A pose of a rig from `buildRig`. `shifts` moves bones from their rest, in metres. */
export function buildPose(rig: Rig, angles: BoneAngles, shifts: Record<string, Vec3> = {}): Pose {
  const pose = clonePose(rig.rest)
  for (const [name, [x, y, z]] of Object.entries(angles)) {
    const turn = quat.fromEuler([0, 0, 0, 1], x, y, z, 'xyz')
    pose.rotations.set([...toFileAxes([turn[0], turn[1], turn[2]]), turn[3]], nodeOf(rig, name) * 4)
  }
  for (const [name, shift] of Object.entries(shifts)) {
    const start = nodeOf(rig, name) * 3
    for (const [axis, metres] of toFileAxes(shift).entries()) pose.translations[start + axis] += metres
  }
  return pose
}

/** A clip through evenly spaced poses, with a track for whatever leaves the rest pose. */
export function buildClip(rig: Rig, name: string, seconds: number, poses: Pose[]): Clip {
  const times = Float32Array.from(poses, (_, key) => (key / Math.max(1, poses.length - 1)) * seconds)
  const tracks: Track[] = []
  for (let node = 0; node < rig.names.length; node++) {
    for (const [path, channel, size] of [
      ['translation', 'translations', 3],
      ['rotation', 'rotations', 4],
    ] as const) {
      const rest = gather(rig.rest[channel], size, [node])
      const values = Float32Array.from(poses.flatMap((pose) => [...gather(pose[channel], size, [node])]))
      if (values.some((value, i) => value !== rest[i % size])) {
        tracks.push({ node, path, interpolation: 'LINEAR', times, values })
      }
    }
  }
  return { name, seconds, tracks }
}

/** Keeps the heaviest of the weights, by bone name, that `weigh` gives each vertex, and makes them sum to one. */
export function buildSkin(rig: Rig, positions: Float32Array, weigh: (point: Vec3) => Record<string, number>): Skin {
  const count = positions.length / 3
  const skin = { joints: new Uint16Array(count * INFLUENCES), weights: new Float32Array(count * INFLUENCES) }
  for (let vertex = 0; vertex < count; vertex++) {
    const heaviest = Object.entries(weigh(pointAt(positions, vertex)))
      .filter(([, weight]) => weight > 1e-4)
      .sort((a, b) => b[1] - a[1])
      .slice(0, INFLUENCES)
    const total = heaviest.reduce((sum, [, weight]) => sum + weight, 0)
    for (const [slot, [name, weight]] of heaviest.entries()) {
      skin.joints[vertex * INFLUENCES + slot] = nodeOf(rig, name)
      skin.weights[vertex * INFLUENCES + slot] = weight / total
    }
  }
  return skin
}

function nodeOf(rig: Rig, name: string): number {
  const node = rig.names.indexOf(name)
  if (node < 0) throw new Error(`The rig has no bone named ${name}.`)
  return node
}
