/** The mannequin's skin weights, by bone name. */
import type { Vec3 } from '../../../shared/model'
import { ease } from './curves'
import { fingers } from './figure'
import { ANKLE, BALL, ELBOW, FINGERS, KNEE, onRight, SHOULDER, WRIST } from './skeleton'

type Weights = Record<string, number>

/**
 * Shares a weight along a chain of bones. Each entry says what share of the weight that reached it passes on to that
 * bone.
 */
function along(total: number, first: string, passed: Weights): Weights {
  const weights = { [first]: total }
  let previous = first
  for (const [bone, share] of Object.entries(passed)) {
    weights[bone] = weights[previous] * share
    weights[previous] -= weights[bone]
    previous = bone
  }
  return weights
}

export function weightsAt([signedX, y, z]: Vec3): Weights {
  const x = Math.abs(signedX)
  const arm = ease(0.04, 0.16, x) * ease(1.26, 1.4, z) * ease(1.56, 1.5, z)
  // The hip's crease rises from the crotch to the side, and the seat stays with the pelvis longer than the front.
  const leg = ease(0.97, 0.77, z - 0.3 * x + 0.2 * y) * Math.max(ease(0, 0.06, x), ease(0.85, 0.78, z))
  const spine = along(1 - arm - leg, 'pelvis', {
    spine_01: ease(0.98, 1.12, z),
    spine_02: ease(1.1, 1.23, z),
    spine_03: ease(1.2, 1.34, z),
    neck_01: ease(1.46, 1.53, z),
    Head: ease(1.54, 1.6, z - 0.4 * y),
  })
  const limb = Object.entries(z > 1.2 ? armWeights(arm, [x, y, z]) : legWeights(leg, y, z))
  return { ...spine, ...Object.fromEntries(limb.map(([bone, weight]) => [signedX < 0 ? onRight(bone) : bone, weight])) }
}

function legWeights(total: number, y: number, z: number): Weights {
  return along(total, 'thigh_l', {
    calf_l: ease(KNEE[2] + 0.07, KNEE[2] - 0.07, z),
    foot_l: ease(ANKLE[2] + 0.045, ANKLE[2] - 0.02, z),
    ball_l: ease(BALL[1] + 0.025, BALL[1] - 0.02, y),
  })
}

function armWeights(total: number, point: Vec3): Weights {
  const past = (joint: Vec3, width: number): number => ease(joint[0] - width, joint[0] + width, point[0])
  const finger = Object.keys(fingers).reduce((a, b) => (fingers[a](...point) <= fingers[b](...point) ? a : b))
  const [knuckle, tip] = FINGERS[finger]
  const reach = (point[0] - knuckle[0]) / (tip[0] - knuckle[0])
  return along(total, 'clavicle_l', {
    upperarm_l: past(SHOULDER, 0.06),
    lowerarm_l: past(ELBOW, 0.05),
    hand_l: past(WRIST, 0.025),
    [`${finger}_01_l`]: ease(-0.15, 0.15, reach) * ease(0.014, 0.002, fingers[finger](...point)),
    [`${finger}_02_l`]: ease(0.3, 0.54, reach),
    [`${finger}_03_l`]: ease(0.64, 0.84, reach),
  })
}
