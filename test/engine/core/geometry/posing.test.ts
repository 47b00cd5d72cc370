import { vec3 } from 'gl-matrix'
import { describe, expect, it } from 'vitest'
import { frameTimes, samplePose } from '../../../../src/engine/core/geometry/clip'
import { findLimbs } from '../../../../src/engine/core/geometry/limbs'
import { worldMatrices } from '../../../../src/engine/core/geometry/rig'
import { stancePose } from '../../../../src/engine/core/geometry/stance'
import { jointPosition } from '../../../../src/engine/core/geometry/turn-bones'
import { buildRig } from '../../../../src/engine/core/mannequin/rigging'
import { EXTREMES } from '../../../../src/engine/measure/penetration/extremes'
import { fixtureRig } from '../../../helpers/fixture'

const NAMES = {
  Unreal: [
    'pelvis',
    'spine_01',
    'spine_02',
    'upperarm_#',
    'lowerarm_#',
    'hand_#',
    'thigh_#',
    'calf_#',
    'foot_#',
    'l r',
  ],
  Mixamo: [
    ...'Hips Spine Spine1 #Arm #ForeArm #Hand #UpLeg #Leg #Foot'.split(' ').map((name) => `mixamorig:${name}`),
    'Left Right',
  ],
  Rigify: [
    ...'spine spine.001 spine.002 upper_arm.# forearm.# hand.# thigh.# shin.# foot.#'
      .split(' ')
      .map((name) => `DEF-${name}`),
    'L R',
  ],
  VRM: [
    ...'C_Hips C_Spine C_Chest #_UpperArm #_LowerArm #_Hand #_UpperLeg #_LowerLeg #_Foot'
      .split(' ')
      .map((name) => `J_Bip_${name}`),
    'L R',
  ],
}

/** `droop` lowers the arms: 0 is a T-pose. */
function humanoid([hips, spine, chest, ...rest], droop = 0) {
  const limbs = rest
    .pop()
    .split(' ')
    .flatMap((side, index) => {
      const [arm, forearm, hand, thigh, shin, foot] = rest.map((name) => name.replace('#', side))
      const x = index === 0 ? 1 : -1
      return [
        { name: arm, parent: chest, at: [0.2 * x, 0, 1.4] },
        { name: forearm, parent: arm, at: [0.45 * x, 0, 1.4 - droop] },
        { name: hand, parent: forearm, at: [0.7 * x, 0, 1.4 - 2 * droop] },
        { name: thigh, parent: hips, at: [0.1 * x, 0, 0.9] },
        { name: shin, parent: thigh, at: [0.1 * x, 0, 0.5] },
        { name: foot, parent: shin, at: [0.1 * x, 0, 0.1] },
      ]
    })
  return buildRig([
    { name: hips, at: [0, 0, 0.95] },
    { name: spine, parent: hips, at: [0, 0, 1.1] },
    { name: chest, parent: spine, at: [0, 0, 1.3] },
    ...limbs,
  ])
}

function direction(rig, extreme, from, to) {
  const world = worldMatrices(rig, stancePose(rig, EXTREMES[extreme]))
  return vec3.normalize([0, 0, 0], vec3.subtract([0, 0, 0], jointPosition(world, to), jointPosition(world, from)))
}
const near = (values) => values.map((value) => expect.closeTo(value, 4))
const [sin, cos] = [Math.sin, Math.cos].map((of) => (degrees) => of((degrees * Math.PI) / 180))

describe('synthetic extremes', () => {
  it.each(Object.keys(NAMES))('poses a %s rig as the names say', (convention) => {
    const rig = humanoid(NAMES[convention])
    const { l, r, spine, hips } = findLimbs(rig)
    expect([hips, spine]).toEqual([0, [1, 2]])
    expect(direction(rig, 'arm_raise_70', l.upperArm, l.forearm)).toEqual(near([cos(70), 0, sin(70)]))
    expect(direction(rig, 'arm_down_70', r.upperArm, r.forearm)).toEqual(near([-cos(70), 0, -sin(70)]))
    expect(direction(rig, 'arm_forward_70', r.upperArm, r.forearm)).toEqual(near([-cos(70), -sin(70), 0]))
    expect(direction(rig, 'elbow_bend_110', l.forearm, l.hand)).toEqual(near([cos(110), -sin(110), 0]))
    expect(direction(rig, 'leg_forward_60_l', l.thigh, l.shin)).toEqual(near([0, -sin(60), -cos(60)]))
    expect(direction(rig, 'leg_forward_60_l', l.shin, l.foot)).toEqual(near([0, -sin(15), -cos(15)]))
    expect(direction(rig, 'leg_back_25_r', r.thigh, r.shin)).toEqual(near([0, sin(25), -cos(25)]))
    expect(direction(rig, 'leg_side_30', r.thigh, r.shin)).toEqual(near([-sin(30), 0, -cos(30)]))
    expect(direction(rig, 'bend_forward_35', 1, 2)).toEqual(near([0, -sin(17.5), cos(17.5)]))
    expect(direction(rig, 'twist_35_l', r.upperArm, l.upperArm)).toEqual(near([cos(35), sin(35), 0]))
  })

  it('measures arms from horizontal on an A-pose rig', () => {
    const rig = humanoid(NAMES.Unreal, 0.25)
    const { l } = findLimbs(rig)
    expect(direction(rig, 'arm_raise_70', l.upperArm, l.forearm)).toEqual(near([cos(70), 0, sin(70)]))
  })

  it('gives no pose where the rig lacks the bones', () => {
    expect(Object.keys(EXTREMES)).toHaveLength(12)
    expect(stancePose(fixtureRig(), EXTREMES.arm_raise_70)).toBeUndefined()
  })
})

describe('clips', () => {
  const sampled = (interpolation, values, seconds) => {
    const track = {
      node: 0,
      path: 'translation',
      interpolation,
      times: Float32Array.of(1, 3),
      values: Float32Array.from(values),
    }
    return samplePose(fixtureRig(), { name: 'Slide', seconds: 3, tracks: [track] }, seconds).translations[0]
  }

  it('interpolates as glTF does, and holds the end keys', () => {
    const keys = [2, 0, 0, 6, 0, 0]
    expect([0, 1.5, 9].map((seconds) => sampled('LINEAR', keys, seconds))).toEqual([2, 3, 6])
    expect(sampled('STEP', keys, 2.9)).toBe(2)
    // Hermite at the middle: (p0 + p1) / 2 + span * (m0 - m1) / 8.
    expect(sampled('CUBICSPLINE', [0, 0, 0, 2, 0, 0, 4, 0, 0, -4, 0, 0, 6, 0, 0, 0, 0, 0], 2)).toBe(6)
  })

  it('samples N frames at i / N of the length, and all at 30 a second', () => {
    const clip = { name: 'Walk', seconds: 2, tracks: [] }
    expect(frameTimes(clip, 4)).toEqual([0, 0.5, 1, 1.5])
    expect(frameTimes(clip, 'all')).toHaveLength(60)
  })
})
