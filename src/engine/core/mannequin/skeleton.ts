/** The mannequin's joints, under the names and in the hierarchy of Quaternius's 65-bone skeleton. */
import { vec3 } from 'gl-matrix'
import type { Rig, Vec3 } from '../../../shared/model'
import { type Bone, buildRig } from './rigging'

export const SHOULDER: Vec3 = [0.165, 0.015, 1.43]
export const ELBOW: Vec3 = [0.445, 0.02, 1.43]
export const WRIST: Vec3 = [0.69, 0.015, 1.43]
const HIP: Vec3 = [0.09, 0.005, 0.93]
export const KNEE: Vec3 = [0.1, 0, 0.505]
export const ANKLE: Vec3 = [0.11, 0.03, 0.075]
export const BALL: Vec3 = [0.118, -0.095, 0.018]

/** Each finger of the left hand, from its knuckle to its tip. */
export const FINGERS: Record<string, [Vec3, Vec3]> = {
  index: [
    [0.778, -0.012, 1.431],
    [0.856, -0.027, 1.426],
  ],
  middle: [
    [0.781, 0.007, 1.432],
    [0.869, 0.003, 1.426],
  ],
  ring: [
    [0.778, 0.025, 1.431],
    [0.859, 0.032, 1.426],
  ],
  pinky: [
    [0.77, 0.041, 1.429],
    [0.833, 0.059, 1.425],
  ],
  thumb: [
    [0.712, -0.002, 1.424],
    [0.784, -0.06, 1.412],
  ],
}

function chain(parent: string | undefined, joints: Record<string, Vec3>): Bone[] {
  const names = Object.keys(joints)
  return names.map((name, i) => ({ name, parent: names[i - 1] ?? parent, at: joints[name] }))
}

function fingerBones(finger: string, [knuckle, tip]: [Vec3, Vec3]): Bone[] {
  const at = (share: number): Vec3 => vec3.lerp([0, 0, 0], knuckle, tip, share) as Vec3
  return chain('hand_l', {
    [`${finger}_01_l`]: knuckle,
    [`${finger}_02_l`]: at(0.42),
    [`${finger}_03_l`]: at(0.74),
    [`${finger}_04_leaf_l`]: tip,
  })
}

export const onRight = (name: string): string => name.replace(/_l$/, '_r')

export function mannequinRig(): Rig {
  const spine = chain(undefined, {
    root: [0, 0, 0],
    pelvis: [0, 0.01, 0.96],
    spine_01: [0, 0.005, 1.06],
    spine_02: [0, 0.005, 1.17],
    spine_03: [0, 0.01, 1.29],
    neck_01: [0, 0.022, 1.49],
    Head: [0, 0.012, 1.585],
  })
  const left = [
    ...chain('spine_03', { clavicle_l: [0.025, 0, 1.44], upperarm_l: SHOULDER, lowerarm_l: ELBOW, hand_l: WRIST }),
    ...Object.entries(FINGERS).flatMap(([finger, ends]) => fingerBones(finger, ends)),
    ...chain('pelvis', { thigh_l: HIP, calf_l: KNEE, foot_l: ANKLE, ball_l: BALL, ball_leaf_l: [0.12, -0.16, 0.012] }),
  ]
  const right = left.map(
    ({ name, parent, at }): Bone => ({
      name: onRight(name),
      parent: parent && onRight(parent),
      at: [-at[0], at[1], at[2]],
    }),
  )
  return buildRig([...spine, ...left, ...right])
}
