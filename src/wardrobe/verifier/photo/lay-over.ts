/** Lays an editor's result over the photo, undoing the padding, cropping, stretch and tint that editors add. */
import type { Image } from '../../../engine/core/image/image'
import { type Frame, pointIn, type Raster, type Size, shrink, warp, wholeFrame } from '../../perception/raster'
import { inverse, maskWhere, pixelsOf, subtract } from '../../perception/regions'
import type { ClassifiedViolation, Mask } from '../../ports'
import { toneBetween, toneShift, withTone } from '../compare'
import { blocking, percent } from '../faults'
import { register } from '../register'

export interface Laid {
  /** The result at the photo's size and position. */
  aligned: Image
  /** On the raster: what the result has cropped off. */
  lost: Mask
}

/** These are shares of the picture's width or height. */
const MAX_STRETCH = 0.1
const MAX_SHIFT = 0.009
const MAX_ZOOM = 0.02
const MAX_TONE_LEVELS = 20
const LEAST_SIDE = 256

/** `zone` is where the result may differ, on the raster `before`. */
export function layOver(base: Image, before: Raster, candidate: Image, zone: Mask): Laid | ClassifiedViolation {
  if (Math.max(candidate.width, candidate.height) < Math.min(LEAST_SIDE, before.width)) {
    const evidence = `At ${candidate.width} x ${candidate.height}, the result is too small to check.`
    return blocking('GENERATION_MODE_FAILURE', 'OUTFIT-R001', 'size', evidence)
  }
  const rasterOf = (frame: Frame): Raster => shrink(warp(candidate, frame, before, true), before)
  const kept = inverse(zone)
  const [{ frame }] = framings(base, candidate)
    .map((start) => {
      const { cost, frameIn } = register(before, rasterOf(start), kept)
      const { origin, across, down } = frameIn({ width: start.across.x, height: start.down.y })
      return { cost, frame: { origin: { x: origin.x + start.origin.x, y: origin.y + start.origin.y }, across, down } }
    })
    .sort((a, b) => a.cost - b.cost)
  const moved = cameraMove(base, candidate, frame)
  if (moved) return blocking('CAMERA_DRIFT', 'OUTFIT-R006', 'framing', moved)

  const rim = MAX_SHIFT * Math.max(candidate.width, candidate.height)
  const lost = maskWhere(before, (_, column, row) => {
    const { x, y } = pointIn(frame, (column + 0.5) / before.width, (row + 0.5) / before.height)
    return x < -rim || y < -rim || x > candidate.width + rim || y > candidate.height + rim
  })
  const sample = pixelsOf(subtract(kept, lost)).filter((_, index) => index % 29 === 0)
  const aligned = warp(candidate, frame, base, true)
  const tone = toneBetween(before, shrink(aligned, before), sample)
  if (toneShift(tone) > MAX_TONE_LEVELS) {
    return blocking('GENERATION_MODE_FAILURE', 'OUTFIT-R002', 'lighting', 'The whole picture was relit or redrawn.')
  }
  return { aligned: toneShift(tone) > 1.5 ? withTone(aligned, tone) : aligned, lost }
}

/** Where the photo may lie in the result: stretched to fill it, padded, or cropped. */
function framings(base: Size, candidate: Size): Frame[] {
  const scales = [candidate.width / base.width, candidate.height / base.height]
  const centred = scales.map((scale) => ({
    origin: { x: (candidate.width - base.width * scale) / 2, y: (candidate.height - base.height * scale) / 2 },
    across: { x: base.width * scale, y: 0 },
    down: { x: 0, y: base.height * scale },
  }))
  return [wholeFrame(candidate), ...(Math.abs(scales[0] / scales[1] - 1) > 0.01 ? centred : [])]
}

/** Resizing stretches, pads or crops along one axis. A move along either, or a zoom along both, is the camera's. */
function cameraMove(base: Size, candidate: Size, { origin, across, down }: Frame): string | undefined {
  const stretch = Math.abs(across.x / base.width / (down.y / base.height) - 1)
  if (stretch > MAX_STRETCH) return `The picture is stretched by about ${percent(stretch)}.`
  const margins = [
    [origin.x / across.x, (candidate.width - origin.x) / across.x - 1],
    [origin.y / down.y, (candidate.height - origin.y) / down.y - 1],
  ]
  const shift = Math.max(...margins.map(([a, b]) => (a * b < 0 ? Math.min(Math.abs(a), Math.abs(b)) : 0)))
  if (shift > MAX_SHIFT) return `The picture has moved by about ${percent(shift)} of its size.`
  const [wider, taller] = margins.map(([a, b]) => a + b)
  const zoom = wider * taller > 0 ? Math.min(Math.abs(wider), Math.abs(taller)) : 0
  return zoom > MAX_ZOOM ? `The picture is zoomed ${wider < 0 ? 'in' : 'out'} by about ${percent(zoom)}.` : undefined
}
