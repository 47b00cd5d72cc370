import { type Body, INFLUENCES } from '../../../shared/model'
import { armMask } from '../../core/geometry/limbs'
import { boundsOf, pointAt } from '../../core/geometry/mesh'

type Span = [number, number]

/** Skin that the arms move by at least this share counts as arm. */
const ARM_SHARE = 0.5

/**
 * The widest span across the body, in metres and to the millimetre, that holds no skin of the arms between two heights.
 * There is none to give where the arms do not reach those heights.
 */
export function spanBetweenArms({ mesh, rig }: Pick<Body, 'mesh' | 'rig'>, [low, high]: Span): Span | undefined {
  const isArm = armMask(rig)
  const { joints, weights } = mesh.skin
  const { min, max } = boundsOf(mesh.positions)
  const middle = (min[0] + max[0]) / 2
  let [right, left] = [min[0], max[0]]
  let holdsArms = false
  for (let vertex = 0; vertex < mesh.positions.length / 3; vertex++) {
    const [x, , z] = pointAt(mesh.positions, vertex)
    let share = 0
    for (let slot = vertex * INFLUENCES; slot < (vertex + 1) * INFLUENCES; slot++)
      share += isArm[joints[slot]] * weights[slot]
    if (z < low || z > high || share < ARM_SHARE) continue
    holdsArms = true
    if (x < middle) right = Math.max(right, x)
    else left = Math.min(left, x)
  }
  return holdsArms ? [(Math.ceil(right * 1000) + 1) / 1000, (Math.floor(left * 1000) - 1) / 1000] : undefined
}
