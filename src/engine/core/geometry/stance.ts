import type { Pose, Rig, Vec3 } from '../../../shared/model'
import { findLimbs, type Limbs, SIDES, type Side } from './limbs'
import { worldMatrices } from './rig'
import { jointPosition, type Turn, turnBones } from './turn-bones'

/** The pose of one side's limbs, as angles in degrees. */
export interface LimbStance {
  /** The upper arm's angle from horizontal, where negative is down. If absent, the arm keeps its rest angle. */
  armLift?: number
  /** Swings the arm forward about the vertical. */
  armForward?: number
  /** Swings a lowered arm forward, as in a stride. */
  armSwing?: number
  elbow?: number
  legForward?: number
  legSide?: number
  knee?: number
}

/** A pose of any humanoid rig, in anatomical terms. The spine's angles are shared along its bones. */
export interface Stance extends Partial<Record<Side, LimbStance>> {
  bendForward?: number
  /** The spine's twist towards the character's left. */
  twist?: number
}

/** The rig in that stance, or undefined when it has none of the bones that the stance moves. */
export function stancePose(rig: Rig, stance: Stance): Pose | undefined {
  const limbs = findLimbs(rig)
  const share = (degrees?: number): number | undefined => degrees && degrees / limbs.spine.length
  const turns = [
    ...SIDES.flatMap((side) => limbTurns(limbs[side], stance[side] ?? {}, side, restArmLift(rig, side))),
    ...limbs.spine.flatMap((node) => [
      ...turn(node, [1, 0, 0], share(stance.bendForward)),
      ...turn(node, [0, 0, 1], share(stance.twist)),
    ]),
  ]
  return turns.length > 0 ? turnBones(rig, turns) : undefined
}

function limbTurns(limb: Limbs[Side], stance: LimbStance, side: Side, restLift: number): Turn[] {
  // The character faces -Y, so its left is +X.
  const outward = side === 'l' ? 1 : -1
  const lift = stance.armLift === undefined ? undefined : stance.armLift - (restLift * 180) / Math.PI
  return [
    ...turn(limb.upperArm, [0, -outward, 0], lift),
    ...turn(limb.upperArm, [0, 0, -outward], stance.armForward),
    ...turn(limb.upperArm, [-1, 0, 0], stance.armSwing),
    ...turn(limb.forearm, [Math.sin(restLift), 0, -outward * Math.cos(restLift)], stance.elbow),
    ...turn(limb.thigh, [0, -outward, 0], stance.legSide),
    ...turn(limb.thigh, [-1, 0, 0], stance.legForward),
    ...turn(limb.shin, [1, 0, 0], stance.knee),
  ]
}

/** The upper arm's angle from horizontal at rest, in radians: negative in an A-pose, and 0 for a rig with no such arm. */
export function restArmLift(rig: Rig, side: Side): number {
  const { upperArm, forearm } = findLimbs(rig)[side]
  if (upperArm === undefined || forearm === undefined) return 0
  const world = worldMatrices(rig)
  const [shoulder, elbow] = [jointPosition(world, upperArm), jointPosition(world, forearm)]
  return Math.atan2(elbow[2] - shoulder[2], Math.abs(elbow[0] - shoulder[0]))
}

function turn(node: number | undefined, axis: Vec3, degrees: number | undefined): Turn[] {
  return node === undefined || degrees === undefined ? [] : [{ node, axis, degrees }]
}
