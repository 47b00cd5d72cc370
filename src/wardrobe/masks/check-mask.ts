import { anatomyOf } from '../perception/anatomy'
import { grow, maskWhere, pixelsOf, resizeMask, shareIn } from '../perception/regions'
import type { MaskChecker } from '../ports'
import { browLine } from './zones'

export const photoMaskFault: MaskChecker = async ({ base, mask, categories }) => {
  if (mask.width !== base.width || mask.height !== base.height) return 'The mask is not the size of the photo.'
  if (!mask.data.some((value) => value > 0)) return 'The mask is empty. Paint the area where the item goes.'
  const anatomy = await anatomyOf(base)
  if (!anatomy) return 'No person was found in the photo, so the mask cannot be checked.'
  const { raster, outline, faceBox, partAt, torso } = anatomy
  const small = resizeMask(mask, raster)
  const [edited, body] = [pixelsOf(small), pixelsOf(outline)]
  if (edited.length > small.data.length * 0.75) return 'The mask covers most of the picture. Keep it to the garment.'

  const hands = body.filter((pixel) => partAt(pixel) === 'hand')
  const belowHead = body.filter((pixel) => partAt(pixel) !== 'head')
  const isDressedAllOver =
    categories.includes('footwear') && (categories.includes('gloves') || shareIn(small, hands) < 0.5)
  if (shareIn(small, body) > 0.97 || (shareIn(small, belowHead) > 0.97 && !isDressedAllOver)) {
    return 'The mask covers the whole person. Keep it to the garment.'
  }

  const top = categories.includes('hat') ? browLine(anatomy) + 1 : faceBox.top
  const [halfWidth, halfHeight] = [(faceBox.right - faceBox.left) / 2, (faceBox.bottom - faceBox.top) / 2]
  const face = maskWhere(
    raster,
    (_, x, y) => y >= top && Math.hypot((x - faceBox.left) / halfWidth - 1, (y - faceBox.top) / halfHeight - 1) < 1,
  )
  if (shareIn(small, pixelsOf(face)) > (categories.includes('eyewear') ? 0.5 : 0.01)) {
    return 'The mask covers part of the face or head, which an outfit never changes. Erase it there.'
  }
  if (shareIn(grow(outline, torso * 0.3), edited) < 0.7) {
    return 'Much of the mask lies on the background. Keep it to the garment.'
  }
  return undefined
}
