/** Finds a part of the body that a result has lost or moved. The pose network still draws a limb where one should be. */
import { maskPieces } from '../../../engine/core/image/pieces'
import { CLOTHES, labelled } from '../../perception/parse'
import { erode, intersect, opened, subtract } from '../../perception/regions'
import { unionOf } from '../../pixels'
import type { ClassifiedViolation } from '../../ports'
import { blocking } from '../faults'
import type { Edit } from './edit'

/** In torso lengths: how far an editor may redraw an edge, and the side of the square that may be lost. */
const EDGE = 0.025
const LARGEST_LOSS = 0.135

/** Bare skin and the clothes that stay may go under the item, but may not turn into the scene, nor clothes into skin. */
export function bodyFault({ before, after, changed, items }: Edit): ClassifiedViolation | undefined {
  const { torso } = before
  const inherited = erode(subtract(labelled(before, CLOTHES), ...items.map(({ old }) => old)), torso * EDGE)
  const skin = erode(labelled(before, ['skin']), torso * EDGE)
  const lost = unionOf([
    subtract(unionOf([skin, inherited]), after.outline),
    intersect(inherited, labelled(after, ['skin'])),
  ])
  const [largest] = maskPieces(opened(intersect(lost, changed), 1))
  return largest && largest.pixels.length > (torso * LARGEST_LOSS) ** 2
    ? blocking('POSE_DRIFT', 'OUTFIT-R005', 'limbs', 'A limb has moved, or part of the body is gone.')
    : undefined
}
