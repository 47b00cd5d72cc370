/** Which pixels of a result the user is shown. The rest of the picture stays the photo's own. */
import { maskPieces } from '../../../engine/core/image/pieces'
import { labelled } from '../../perception/parse'
import { blur, clamp } from '../../perception/raster'
import { erode, grow, intersect, inverse, maskOfPieces, opened, subtract, withoutHoles } from '../../perception/regions'
import { unionOf } from '../../pixels'
import type { Mask } from '../../ports'
import type { Edit } from './edit'

/** These are in torso lengths. */
const MARGIN = 0.035
const SOFT_EDGE = 0.012
const SKIN_EDGE = 0.09
/** Skin that was only drawn again differs by less than this. */
const REDRAWN_LEVELS = 30

/** The old garments and the new, with what changed next to them, and a margin so that the seam lies where both agree. */
export function pastedArea({ before, after, changed, items }: Edit): Mask {
  const { torso } = before
  const zone = unionOf(items.map((item) => item.zone))
  const garments = unionOf(items.flatMap(({ old, worn }) => [old, worn]))
  const near = grow(garments, torso * MARGIN)
  const joined = maskPieces(opened(intersect(changed, zone), 1)).filter(({ pixels }) =>
    pixels.some((pixel) => near.data[pixel]),
  )
  const needed = grow(unionOf([garments, maskOfPieces(zone, joined)]), torso * MARGIN)
  const hair = erode(intersect(labelled(before, ['hair']), labelled(after, ['hair'])), torso * MARGIN * 1.5)
  return subtract(intersect(withoutHoles(needed, (torso * 0.2) ** 2), zone), hair)
}

/** How much of each pixel is the result's. The edge fades inward: quickly round cloth, and slowly across redrawn skin. */
export function fadedArea({ before, after, levels, items }: Edit, area: Mask): Mask {
  const fade = (mask: Mask, width: number): Float32Array =>
    blur({ ...area, data: new Float32Array(mask.data) }, Math.max(1, Math.round(before.torso * width))).data
  const quick = fade(area, SOFT_EDGE)
  // Fading slowly toward the background would let the old outline show through.
  const slow = fade(unionOf([area, inverse(unionOf([before.outline, after.outline]))]), SKIN_EDGE)
  const cloth = grow(unionOf(items.flatMap(({ old, worn }) => [old, worn])), before.torso * SOFT_EDGE * 2)
  const skin = grow(labelled(before, ['skin']), 3)
  const data = area.data.map((isPasted, pixel) => {
    const soft =
      cloth.data[pixel] || (levels[pixel] > REDRAWN_LEVELS && !skin.data[pixel])
        ? quick[pixel]
        : Math.min(quick[pixel], slow[pixel])
    return isPasted && clamp(Math.round(soft * 2 - 255), 0, 255)
  })
  return { ...area, data }
}
