import type { Image } from '../../engine/core/image/image'
import { fitted, type Raster, shrink, warp, wholeFrame } from '../perception/raster'
import { grow, maskWhere, pixelsOf, resizeMask } from '../perception/regions'
import type { ClassifiedViolation, Mask } from '../ports'
import { changeThreshold, differences, slackAt, toneBetween, toneShift, withTone } from './compare'
import { blocking, percent } from './faults'
import type { PersonOutline } from './figure'
import { register } from './register'

/** Pictures are compared at this size at most, where compression noise has averaged out. */
export const COMPARE_SIDE = 640
/** How far an editor's resizing may move a point, as a share of the longer side. Less than this is undone. */
const MAX_MOTION = 0.006
const MAX_ASPECT_CHANGE = 0.02
const MAX_TONE_LEVELS = 16
/** The band round the mask in which a seam or a contact shadow may fall, as a share of the person's height. */
const SEAM = 0.01

/** A candidate laid over its base. */
export interface Overlay {
  aligned: Image
  /** The aligned candidate at the comparison's size, which the rest share. */
  after: Raster
  /** How far each pixel differs, in levels. */
  levels: Float32Array
  protectedArea: Mask
  /** The protected pixels that differ by more than noise. */
  changed: Mask
}

/** Why a candidate of this size cannot be an edit of the base. */
export function sizeFault(base: Image, candidate: Image): ClassifiedViolation | undefined {
  const ratio = candidate.width / candidate.height / (base.width / base.height)
  const sizes = `${candidate.width} x ${candidate.height}, and the reference ${base.width} x ${base.height}`
  if (Math.max(ratio, 1 / ratio) > 1.8) {
    return blocking('COLLAGE_OR_EXTRA_VIEW', 'OUTFIT-R009', 'panels', `It has room for several panels: it is ${sizes}.`)
  }
  if (Math.abs(ratio - 1) > MAX_ASPECT_CHANGE) {
    return blocking('CAMERA_DRIFT', 'OUTFIT-R006', 'framing', `The picture was cropped or padded: it is ${sizes}.`)
  }
  if (candidate.width >= fitted(base, COMPARE_SIDE).width / 2) return undefined
  return blocking('GENERATION_MODE_FAILURE', 'OUTFIT-R001', 'size', `It is too small to check: it is ${sizes}.`)
}

/** For a render: undoes the small change of size, position and tone that editors make, or says that it is not small. */
export function overlay(
  base: Image,
  before: Raster,
  candidate: Image,
  mask: Mask,
  figure: PersonOutline,
): Overlay | ClassifiedViolation {
  const seam = Math.max(2.5, (figure.bounds.bottom - figure.bounds.top) * SEAM)
  const edited = grow(resizeMask(mask, before), seam)
  // A picture that has moved at all has lost its outermost pixels.
  const rim = Math.ceil(Math.max(before.width, before.height) * MAX_MOTION)
  const protectedArea = maskWhere(
    before,
    (pixel, x, y) => !edited.data[pixel] && Math.min(x, y, before.width - 1 - x, before.height - 1 - y) >= rim,
  )
  const everyProtected = pixelsOf(protectedArea)
  if (everyProtected.length < protectedArea.data.length * 0.1) {
    return blocking('GENERATION_MODE_FAILURE', 'OUTFIT-R002', 'mask', 'The mask leaves too little to compare.')
  }
  const sample = everyProtected.filter((_, index) => index % 29 === 0)

  const isSameSize = candidate.width === base.width && candidate.height === base.height
  let aligned = isSameSize ? candidate : warp(candidate, wholeFrame(candidate), base, true)
  let after = shrink(aligned, before)
  const { shift, zoom, reach, frameIn } = register(before, after, protectedArea)
  if (reach > MAX_MOTION) {
    const zoomed = `The picture is zoomed ${zoom > 0 ? 'in' : 'out'} by about ${percent(Math.abs(zoom))}.`
    const evidence = Math.abs(zoom) > shift ? zoomed : `The picture has moved by about ${percent(reach)} of its size.`
    return blocking('CAMERA_DRIFT', 'OUTFIT-R006', 'framing', evidence)
  }
  if (reach > 0) {
    aligned = warp(candidate, frameIn(candidate), base, true)
    after = shrink(aligned, before)
  }

  const tone = toneBetween(before, after, sample)
  if (toneShift(tone) > MAX_TONE_LEVELS) {
    return blocking('GENERATION_MODE_FAILURE', 'OUTFIT-R002', 'lighting', 'The whole picture was relit or redrawn.')
  }
  if (toneShift(tone) > 1.5) {
    aligned = withTone(aligned, tone)
    after = shrink(aligned, before)
  }

  const levels = differences(before, after)
  const threshold = changeThreshold(levels, sample)
  const changed = maskWhere(
    before,
    (pixel) =>
      protectedArea.data[pixel] && levels[pixel] > threshold && levels[pixel] > threshold + slackAt(before, pixel),
  )
  return { aligned, after, levels, protectedArea, changed }
}
