/** Evaluates a pose driver: normalised Gaussians, as in Lewis, Cordner and Fong, "Pose Space Deformation" (2000). */
import { vec3 } from 'gl-matrix'
import type { Driver, DriverGroup, DriverInput } from '../../../shared/driver'
import type { Rig, Vec3 } from '../../../shared/model'

const UP: Vec3 = [0, 0, 1]

/** The weight of each target that is not zero, by name. `world` is the pose's `worldMatrices`. */
export function driveTargets({ groups, cutoff }: Driver, rig: Rig, world: Float64Array): Map<string, number> {
  const weights = new Map<string, number>()
  for (const group of groups) {
    const directions = inputDirections(group.inputs, rig, world)
    if (!directions) continue
    for (const [index, share] of keyShares(group, directions, cutoff).entries()) {
      const { target } = group.keys[index]
      if (target !== undefined && share > 0) weights.set(target, share)
    }
  }
  return weights
}

/** Returns the direction of each input's bone, or undefined when the rig lacks one of the bones. */
export function inputDirections(inputs: DriverInput[], rig: Rig, world: Float64Array): Vec3[] | undefined {
  const directions: Vec3[] = []
  for (const { bone, axis, frame } of inputs) {
    const from = bone === undefined ? 0 : rig.names.indexOf(bone) * 16
    const to = rig.names.indexOf(frame) * 16
    if (from < 0 || to < 0) return undefined
    const inWorld = (row: number): number =>
      axis ? world[from + row] * axis[0] + world[from + 4 + row] * axis[1] + world[from + 8 + row] * axis[2] : UP[row]
    const [x, y, z] = [inWorld(0), inWorld(1), inWorld(2)]
    const along = (column: number): number =>
      world[to + column] * x + world[to + column + 1] * y + world[to + column + 2] * z
    const direction: Vec3 = [along(0), along(4), along(8)]
    vec3.normalize(direction, direction)
    directions.push(direction)
  }
  return directions
}

function keyDistance(inputs: DriverInput[], a: Vec3[], b: Vec3[]): number {
  let sum = 0
  for (let input = 0; input < inputs.length; input++)
    sum += inputs[input].weight * vec3.squaredDistance(a[input], b[input])
  return sum
}

/** Returns the share of each key. The shares sum to one. */
function keyShares({ inputs, keys }: DriverGroup, directions: Vec3[], cutoff: number): number[] {
  const distances = keys.map((key) => keyDistance(inputs, key.directions, directions))
  const least = Math.min(...distances)
  const shares = distances.map((distance) => Math.max(0, Math.exp(least - distance) - cutoff))
  const total = shares.reduce((sum, share) => sum + share, 0)
  return shares.map((share) => share / total)
}
