import type { LimbStance, Stance } from '../../core/geometry/stance'

export const both = (limb: LimbStance): Stance => ({ l: limb, r: limb })

/** The synthetic extremes: poses that any humanoid rig can take, with no clip pack. */
export const EXTREMES: Record<string, Stance> = {
  arm_raise_70: both({ armLift: 70 }),
  arm_down_70: both({ armLift: -70 }),
  arm_forward_70: both({ armForward: 70 }),
  elbow_bend_110: both({ elbow: 110 }),
  leg_forward_60_l: { l: { legForward: 60, knee: 45 } },
  leg_forward_60_r: { r: { legForward: 60, knee: 45 } },
  leg_back_25_l: { l: { legForward: -25 } },
  leg_back_25_r: { r: { legForward: -25 } },
  leg_side_30: both({ legSide: 30 }),
  bend_forward_35: { bendForward: 35 },
  twist_35_l: { twist: 35 },
  twist_35_r: { twist: -35 },
}
