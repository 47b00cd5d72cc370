/** Finds the pose that a body was bound in, for a file that was saved on a frame of a clip. */
import { mat4, quat, vec3 } from 'gl-matrix'
import type { Rig } from '../../../shared/model'
import { findLimbs, isHumanoid } from '../../core/geometry/limbs'
import { clonePose, matrixAt, worldMatrices } from '../../core/geometry/rig'
import { jointPosition } from '../../core/geometry/turn-bones'

/** A body stands evenly if no limb bone is over this many radians (10°) from the mirror image of its twin. */
const EVEN = 0.175
const LONG_BONES = [
  ['upperArm', 'forearm'],
  ['forearm', 'hand'],
  ['thigh', 'shin'],
  ['shin', 'foot'],
] as const

/**
 * The rig at rest in its bind pose, if it is a humanoid that stands evenly there and not in its own rest pose.
 * Otherwise the same rig. `inverseBinds` has the inverse bind matrices of one skin, by node.
 */
export function inStandingPose(rig: Rig, inverseBinds: Map<number, mat4>): Rig {
  if (!isHumanoid(rig) || unevenness(rig) < EVEN) return rig
  const inFile = worldMatrices({ ...rig, toEngine: Float64Array.from(mat4.create()) })
  const hips = findLimbs(rig).hips ?? 0
  const boundAt = (node: number): mat4 | null => mat4.invert(new Float64Array(16), inverseBinds.get(node) ?? [])
  const hipsBind = inverseBinds.get(hips)
  if (!hipsBind) return rig
  const toFile = squared(mat4.multiply(new Float64Array(16), matrixAt(inFile, hips), hipsBind))
  const rest = clonePose(rig.rest)
  for (const [node, parent] of rig.parents.entries()) {
    const above = parent < 0 ? mat4.create() : matrixAt(inFile, parent)
    const translation = rest.translations.subarray(node * 3, node * 3 + 3)
    const rotation = rest.rotations.subarray(node * 4, node * 4 + 4)
    const scale = rest.scales.subarray(node * 3, node * 3 + 3)
    const [bound, toParent] = [inverseBinds.has(node) && boundAt(node), mat4.invert(new Float64Array(16), above)]
    if (bound && toParent) {
      const local = mat4.multiply(toParent, toParent, mat4.multiply(bound, toFile, bound))
      mat4.decompose(rotation, translation, scale, local)
      quat.normalize(rotation, rotation)
    }
    const local = mat4.fromRotationTranslationScale(new Float64Array(16), rotation, translation, scale)
    mat4.multiply(matrixAt(inFile, node), above, local)
  }
  const standing = { ...rig, rest }
  return unevenness(standing) < EVEN ? standing : rig
}

/**
 * Snaps a matrix's axes to the nearest axes of the file and drops its translation, which undoes the sway of the hips in
 * the saved frame.
 */
function squared(matrix: mat4): mat4 {
  const result = mat4.identity(new Float64Array(16))
  for (const first of [0, 4, 8]) {
    const column = [matrix[first], matrix[first + 1], matrix[first + 2]]
    const nearest = column.findIndex((value) => Math.abs(value) === Math.max(...column.map(Math.abs)))
    for (const row of [0, 1, 2])
      result[first + row] = row === nearest ? Math.sign(column[row]) * Math.hypot(...column) : 0
  }
  return result
}

/** The largest angle between a limb bone and the mirror image of its twin. */
function unevenness(rig: Rig): number {
  const { l, r } = findLimbs(rig)
  const world = worldMatrices(rig)
  const line = (from = 0, to = 0): vec3 =>
    vec3.normalize([], vec3.subtract([], jointPosition(world, to), jointPosition(world, from)))
  const across = line(r.thigh, l.thigh)
  const angles = LONG_BONES.filter(([, to]) => l[to] !== undefined && r[to] !== undefined).map(([from, to]) => {
    const right = line(r[from], r[to])
    return vec3.angle(line(l[from], l[to]), vec3.scaleAndAdd([], right, across, -2 * vec3.dot(right, across)))
  })
  return Math.max(...angles)
}
