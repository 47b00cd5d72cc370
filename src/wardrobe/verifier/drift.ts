/** What has changed outside the mask. Any change is a fault; its place and shape only decide what it is called. */
import type { Image } from '../../engine/core/image/image'
import { maskPieces, type PixelIsland } from '../../engine/core/image/pieces'
import { clamp, cutOut, type Frame, type Raster, sharesIn } from '../perception/raster'
import { grow, maskOfPieces, maskWhere, pixelsOf, shareIn } from '../perception/regions'
import type { ClassifiedViolation, Mask } from '../ports'
import { differences } from './compare'
import { blocking, percent } from './faults'
import type { PersonOutline } from './figure'

/** The side of the smallest square that counts as a change, as a share of the person's height. */
const SMALLEST_CHANGE = 0.014
/** Past this share of the protected area, the picture is another one. */
const REDRAWN_SHARE = 0.3
const FACE_LEVELS = 9
const FACE_SHARE = 0.03

export function driftFaults(
  changed: Mask,
  protectedArea: Mask,
  figure: PersonOutline,
  counts: (change: PixelIsland) => boolean = ({ pixels }) =>
    pixels.length >= Math.max(10, ((figure.bounds.bottom - figure.bounds.top) * SMALLEST_CHANGE) ** 2),
): ClassifiedViolation[] {
  const share = shareIn(changed, pixelsOf(protectedArea))
  if (share > REDRAWN_SHARE) {
    const evidence = `${percent(share)} of the protected area differs: this is not an edit of the reference.`
    return [blocking('GENERATION_MODE_FAILURE', 'OUTFIT-R001', 'whole image', evidence)]
  }
  // Letters of a word and slivers along a moved limb are one change.
  const changes = maskPieces(grow(changed, 3))
    .map((piece) => ({ ...piece, pixels: piece.pixels.filter((pixel) => changed.data[pixel]) }))
    .filter(counts)
  const faults = changes.slice(0, 8).map((change) => nameChange(change, protectedArea, figure))
  return [...new Map(faults.map((fault) => [fault.region, fault])).values()]
}

function nameChange(
  change: PixelIsland,
  protectedArea: Mask,
  { body, bounds, face }: PersonOutline,
): ClassifiedViolation {
  const height = bounds.bottom - bounds.top
  const [wide, tall] = [change.right - change.left, change.bottom - change.top]
  const [x, y] = [(change.left + change.right) / 2, (change.top + change.bottom) / 2]
  const faceHeight = face.bottom - face.top
  const onBody = shareIn(body, change.pixels)
  const overHead = x > face.left - faceHeight / 2 && x < face.right + faceHeight / 2 && wide < faceHeight * 4
  if (overHead && y < face.top + faceHeight * 0.1 && y > face.top - faceHeight * 1.5) {
    return blocking('UNAPPROVED_ITEM', 'OUTFIT-R007', 'head', 'Something was added on the head, or the hair changed.')
  }
  if (overHead && y > face.top && y < face.bottom) return changedFace()
  if (onBody < 0.15 && tall > height * 0.4 && tall > wide) {
    const evidence = 'Something the size of a second person or view was added.'
    return blocking('COLLAGE_OR_EXTRA_VIEW', 'OUTFIT-R010', 'beside the person', evidence)
  }
  if (onBody < 0.15 && wide > tall * 3) {
    return blocking('COLLAGE_OR_EXTRA_VIEW', 'OUTFIT-R010', 'overlay', 'A line of text or a banner was added.')
  }
  if (onBody > 0.4 && change.top > bounds.bottom - height * 0.15) {
    return blocking('UNAPPROVED_ITEM', 'OUTFIT-R012', 'feet', 'The feet or footwear changed, which was not asked for.')
  }
  if (onBody > 0.8) {
    const evidence = 'Skin or clothing that had to stay as it was has changed.'
    return blocking('UNAPPROVED_ITEM', 'OUTFIT-R008', 'inherited items', evidence)
  }
  if (onBody > 0.1) return blocking('POSE_DRIFT', 'OUTFIT-R005', 'limbs', 'A limb has moved or changed shape.')
  if (shareIn(protectedArea, pixelsOf(grow(maskOfPieces(body, [change]), 2))) < 0.9) {
    return blocking('POSE_DRIFT', 'OUTFIT-R004', 'outline', 'The outline of the body or garment grew past the mask.')
  }
  return blocking('UNAPPROVED_ITEM', 'OUTFIT-R002', 'background', 'Something in the background was added or changed.')
}

export function changedFace(): ClassifiedViolation {
  return blocking('IDENTITY_DRIFT', 'OUTFIT-R003', 'face', 'The face or head differs from the reference.')
}

/** Compares the faces on their own and more strictly, since a face is a speck in a full-length picture. */
export function faceHasChanged(base: Image, aligned: Image, mask: Mask, { face, body }: PersonOutline): boolean {
  const scale = base.width / body.width
  const frame: Frame = {
    origin: { x: face.left * scale, y: face.top * scale },
    across: { x: (face.right - face.left) * scale, y: 0 },
    down: { x: 0, y: (face.bottom - face.top) * scale },
  }
  const side = clamp(Math.round(frame.down.y * 0.8), 16, 48)
  const before = cutOut(base, frame, side)
  const levels = differences(before, cutOut(aligned, frame, side))
  const edited = grow(maskInFrame(mask, frame, before), 2)
  const kept = pixelsOf(maskWhere(before, (pixel) => !edited.data[pixel]))
  return kept.filter((pixel) => levels[pixel] > FACE_LEVELS).length > kept.length * FACE_SHARE
}

function maskInFrame(mask: Mask, frame: Frame, { width, height }: Raster): Mask {
  const data = new Uint8Array(width * height)
  const { origin, across, down } = frame
  for (let y = Math.max(0, Math.ceil(origin.y)); y < Math.min(mask.height, origin.y + down.y); y++) {
    for (let x = Math.max(0, Math.ceil(origin.x)); x < Math.min(mask.width, origin.x + across.x); x++) {
      if (!mask.data[y * mask.width + x]) continue
      const at = sharesIn(frame, x, y)
      data[Math.floor(at.y * height) * width + Math.floor(at.x * width)] = 255
    }
  }
  return { width, height, data }
}
