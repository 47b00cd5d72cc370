import { type Body, INFLUENCES, type Mesh } from '../../../shared/model'
import { Bvh } from '../../core/geometry/bvh'
import { countUpTo } from '../../core/geometry/join'
import { SIDES, subtreeMask } from '../../core/geometry/limbs'
import { pointAt } from '../../core/geometry/mesh'
import { SurfacePoint } from '../../core/geometry/triangle'
import { skeletonOf } from './figure'

/** In metres. A glove that was made to go over a hand stands farther off than this. */
const ON_SKIN = 0.003

/** Whether most of the body's hands lie right on the placed cloth, which is then an outfit with hands of its own. */
export function hasOwnHands(cloth: Mesh, body: Body): boolean {
  const { sides, size } = skeletonOf(body)
  const isHand = subtreeMask(
    body.rig,
    SIDES.map((side) => sides[side].hand),
  )
  const { positions, skin } = body.mesh
  const hands = countUpTo(positions.length / 3).filter((vertex) => isHand[skin.joints[vertex * INFLUENCES]])
  const [bvh, hit] = [new Bvh(cloth), new SurfacePoint()]
  return (
    hands.filter((vertex) => bvh.closest(...pointAt(positions, vertex), ON_SKIN * size, hit)).length > hands.length / 2
  )
}
