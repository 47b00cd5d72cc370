/** Works out from a humanoid skeleton which way its file has it standing and facing, and in what unit. */
import { mat4, quat, vec3 } from 'gl-matrix'
import { AXES, type Axis, type Placement } from '../../../shared/character'
import type { Rig, Vec3 } from '../../../shared/model'
import { childJoints } from './ancestry'
import { findLimbs, isHumanoid } from './limbs'
import { GLTF_TO_ENGINE, worldMatrices } from './rig'
import { jointPosition } from './turn-bones'

const STANDARD: Placement = { metres_per_unit: 1, up: '+y', facing_deg: 0 }
/** From the knees to the shoulders is about this share of a person's height. */
const KNEE_TO_SHOULDER = 0.53
/** The tallest that a body is taken to be in each unit, in that unit. Anything from a doll to an ogre is in metres. */
const UNITS: [tallest: number, metres: number][] = [
  [0.05, 100],
  [8, 1],
  [30, 0.1],
  [80, 0.0254],
  [600, 0.01],
  [Infinity, 0.001],
]
/** A body that faces within this many degrees of an axis faces along it, and the rest is its stance. */
const SNAP_DEGREES = 20

const axisVector = (axis: Axis): Vec3 =>
  [...'xyz'].map((name) => (name === axis[1] ? Number(`${axis[0]}1`) : 0)) as Vec3

/** The rig with the matrix that stands it in engine space. `given` overrides what its skeleton suggests. */
export function placeRig(rig: Rig, given: Partial<Placement> = {}): { rig: Rig; placement: Placement } {
  const found = isHumanoid(rig) ? measurePlacement(rig, given.up) : STANDARD
  const { metres_per_unit = found.metres_per_unit, up = found.up, facing_deg = found.facing_deg } = given
  const placement = { metres_per_unit, up, facing_deg }
  if (metres_per_unit === 1 && up === '+y' && facing_deg === 0) return { rig, placement }
  const turn = mat4.fromYRotation(new Float64Array(16), (-facing_deg * Math.PI) / 180)
  mat4.multiply(turn, turn, mat4.fromQuat(new Float64Array(16), standing(up)))
  // Rounding makes a quarter turn exact.
  const toEngine = Float64Array.from(mat4.multiply(turn, GLTF_TO_ENGINE, turn), (entry) => Number(entry.toFixed(12)))
  mat4.scale(toEngine, toEngine, [metres_per_unit, metres_per_unit, metres_per_unit])
  return { rig: { ...rig, toEngine }, placement }
}

function standing(up: Axis): quat {
  return quat.rotationTo(new Float64Array(4), axisVector(up), [0, 1, 0])
}

function measurePlacement(rig: Rig, givenUp?: Axis): Placement {
  const { l, r } = findLimbs(rig)
  const world = worldMatrices(rig)
  const sum = (added: (number | undefined)[], taken: (number | undefined)[]): Vec3 => {
    const total: Vec3 = [0, 0, 0]
    for (const node of added) vec3.add(total, total, jointPosition(world, node ?? 0))
    for (const node of taken) vec3.subtract(total, total, jointPosition(world, node ?? 0))
    return [total[0] / 2, total[2] / 2, -total[1] / 2]
  }
  const rise = sum([l.upperArm, r.upperArm], [l.shin, r.shin])
  const along = (axis: Axis): number => vec3.dot(axisVector(axis), rise)
  const up = givenUp ?? AXES.reduce((best, axis) => (along(axis) > along(best) ? axis : best), STANDARD.up)
  const left = sum([l.upperArm, l.thigh], [r.upperArm, r.thigh])
  vec3.transformQuat(left, left, standing(up))
  // Toes that point backward show that the rig has its left and right the wrong way round.
  const feet = [l.foot, r.foot]
  const toes = feet.map((foot) => childJoints(rig)[foot ?? -1]?.[0])
  const ahead = vec3.transformQuat([], sum(toes, feet), standing(up))
  const isMirrored = left[0] * ahead[2] - left[2] * ahead[0] < -0.3 * vec3.length(left) * vec3.length(ahead)
  if (isMirrored && toes.every(Number.isInteger)) vec3.negate(left, left)
  const degrees = (Math.atan2(-left[2], left[0]) * 180) / Math.PI
  const quarter = Math.round(degrees / 90) * 90
  const height = vec3.length(rise) / KNEE_TO_SHOULDER
  return {
    metres_per_unit: UNITS.find(([tallest]) => height < tallest)?.[1] ?? 1,
    up,
    facing_deg: ((Math.abs(degrees - quarter) < SNAP_DEGREES ? quarter : Math.round(degrees)) + 360) % 360,
  }
}
