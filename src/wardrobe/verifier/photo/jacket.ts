/** The top that shows under a jacket which was put on over it. */
import type { Anatomy } from '../../perception/anatomy'
import { labDistance, toLab, typicalColour } from '../../perception/colour'
import { type Label, labelled, type Parse } from '../../perception/parse'
import { areaOf, grow, intersect, maskOfPieces, pixelsOf } from '../../perception/regions'
import type { Mask } from '../../ports'

export const INNER: Label[] = ['top', 'dress']
/** In Lab. A jacket shades the top under it by less than this. */
const SAME_TOP = 12
/** The side of the smallest square that shows a top's colour, in torso lengths. */
const LEAST_SHOWN = 0.15

type Labelled = Pick<Parse, 'raster' | 'labels'>

/** Where the result shows the photo's own top, and whether it shows another in that one's place. */
export function underJacket(
  before: Labelled & Pick<Anatomy, 'torso'>,
  after: Labelled,
): { top: Mask; isReplaced: boolean } {
  const [was, is] = [labelled(before, INNER), labelled(after, INNER)]
  const both = pixelsOf(intersect(was, is))
  const [first, second] = [before, after].map(({ raster }) => toLab(typicalColour(raster, both)))
  const isOpen = both.length > 0 && areaOf(labelled(after, ['outerwear'])) > areaOf(is)
  if (isOpen && labDistance(first, second) < SAME_TOP)
    return { top: grow(intersect(grow(was, before.torso * 0.1), is), before.torso * 0.03), isReplaced: false }
  return { top: maskOfPieces(was, []), isReplaced: isOpen && both.length > (before.torso * LEAST_SHOWN) ** 2 }
}
