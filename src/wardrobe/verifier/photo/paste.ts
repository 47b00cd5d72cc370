/** Which pixels of a result the user is shown. The rest of the picture stays the photo's own. */
import type { Image } from '../../../engine/core/image/image'
import { maskPieces } from '../../../engine/core/image/pieces'
import { labelled } from '../../perception/parse'
import { blur, clamp } from '../../perception/raster'
import {
  erode,
  grow,
  intersect,
  maskOfPieces,
  opened,
  resizeMask,
  subtract,
  withoutHoles,
} from '../../perception/regions'
import { pasteMasked, unionOf } from '../../pixels'
import type { Mask } from '../../ports'
import type { Edit } from './edit'

/** These are in torso lengths. */
const MARGIN = 0.035
const SOFT_EDGE = 0.012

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

/** The edge fades inward, and no pixel outside `limit`, which has the photo's size, changes. */
export function pasteSoftly(base: Image, aligned: Image, area: Mask, limit: Mask, torso: number): Image {
  const soft = blur({ ...area, data: new Float32Array(area.data) }, Math.max(1, Math.round(torso * SOFT_EDGE))).data
  const faded = new Uint8Array(soft.length)
  for (let pixel = 0; pixel < soft.length; pixel++)
    if (area.data[pixel]) faded[pixel] = clamp(Math.round(soft[pixel] * 2 - 255), 0, 255)
  return pasteMasked(base, aligned, intersect(resizeMask({ ...area, data: faded }, base), limit))
}
