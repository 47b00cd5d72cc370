import { SIDES } from '../../core/geometry/limbs'
import { restArmLift } from '../../core/geometry/stance'
import { DEGREE } from './figure'
import type { Wearing } from './find-wearing'

/** Arms this many degrees apart are named one by one. */
const UNEVEN_ARMS = 5

/** What `_resolved.refit` holds. Arms are measured from horizontal, and all else from the body's rest pose. */
export function poseRecord(wearing: Wearing): { pose: Record<string, number>; slimmer: number; misfit: number } {
  const { figure, values, slim, misfit } = wearing
  const pose = Object.fromEntries(
    figure.freedoms.map(({ name, kind }, index) => {
      const [suffix, unit] = ({ turn: ['deg', DEGREE], slide: ['mm', 0.001], stretch: ['percent', 0.01] } as const)[
        kind
      ]
      const side = SIDES.find((one) => name === `arm_lift_${one}`)
      return [
        `${name}_${suffix}`,
        Math.round((values[index] + (side ? restArmLift(figure.body.rig, side) : 0)) / unit) + 0,
      ]
    }),
  )
  return { pose, slimmer: Number(slim.toFixed(2)), misfit: Number(misfit.toFixed(2)) }
}

/** Such as "made on another avatar, with the arms 45° down". */
export function describeWearing(wearing: Wearing): string {
  if (wearing.isInPlace) return 'already in place, and stays as it is'
  const { pose } = poseRecord(wearing)
  const [left, right] = SIDES.map((side) => -pose[`arm_lift_${side}_deg`])
  const degrees = Math.abs(left - right) < UNEVEN_ARMS ? `${left}°` : `${left}° and ${right}°`
  const turn = wearing.alignment.rotate_z_deg
  return [
    wearing.extremity ? `made as ${wearing.extremity.kind} for another avatar` : 'made on another avatar',
    ...(!wearing.extremity && Math.max(left, right) >= UNEVEN_ARMS ? [`with the arms ${degrees} down`] : []),
    ...(turn === 0 ? [] : [`turned by ${Math.round(turn)}° to face forward`]),
  ].join(', ')
}
