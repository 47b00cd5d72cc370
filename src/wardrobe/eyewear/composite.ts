import type { Image } from '../../engine/core/image/image'
import { WardrobeError } from '../../shared/wardrobe/codes'
import { type Face, MESH, mainFace, tilt } from '../perception/faces'
import {
  between,
  clamp,
  distance,
  type Frame,
  type Point,
  pointIn,
  sharesIn,
  warp,
  wholeFrame,
} from '../perception/raster'
import type { EyewearCompositor } from '../ports'
import { cutOutFront } from './cut-out'

const MAX_YAW_DEGREES = 35
/** The mean distance between an adult's pupils, which turns a frame's millimetres into pixels. */
const PUPILS_MM = 63

/** Lays the product's own pixels over the eyes. No pixel of the face is drawn anew. */
export const compositeEyewear: EyewearCompositor = async ({ base, item, product }) => {
  const face = await mainFace(base)
  if (!face || Math.abs(face.yawDegrees) > MAX_YAW_DEGREES) {
    const message = 'Eyewear needs a face that looks toward the camera, and this picture has none.'
    throw new WardrobeError('EYEWEAR_TRY_ON_NOT_READY', message, 'Use the front view.')
  }
  const front = cutOutFront(product, item.eyewear.lens_type)
  if (!front) {
    const fix = 'Use a photo taken from the front on a plain backdrop, or a PNG with a transparent one.'
    throw new WardrobeError(
      'EYEWEAR_TRY_ON_NOT_READY',
      `Two lenses could not be made out in the picture of ${item.name}.`,
      fix,
    )
  }
  return layOver(base, front, placeOn(face, front, item.eyewear.dimensions?.frame_width_mm))
}

/** The front rests on the bridge of the nose, level with the eyes, which sit a little above its middle. */
function placeOn(face: Face, front: Image, widthMm: number | undefined): Frame {
  const turn = Math.cos((face.yawDegrees * Math.PI) / 180)
  const measured = widthMm && (widthMm / PUPILS_MM) * (distance(...face.eyes) / turn)
  const width = clamp(measured || face.width * 0.98, face.width * 0.75, face.width * 1.2)
  const shape = front.height / front.width
  const [cos, sin] = [Math.cos(tilt(face.eyes)), Math.sin(tilt(face.eyes))]
  const across = { x: cos * width * turn, y: sin * width * turn }
  const down = { x: -sin * width * shape, y: cos * width * shape }
  const eyes = between(...face.eyes)
  const bridge = face.points[MESH.bridge]
  const aside = (bridge.x - eyes.x) * cos + (bridge.y - eyes.y) * sin
  const centre = { x: eyes.x + cos * aside, y: eyes.y + sin * aside }
  return { origin: pointIn({ origin: centre, across, down }, -0.5, -0.42), across, down }
}

function layOver(base: Image, front: Image, place: Frame): Awaited<ReturnType<EyewearCompositor>> {
  const reach = Math.hypot(place.across.x, place.across.y) * 0.7
  const centre = pointIn(place, 0.5, 0.5)
  const [left, right] = [centre.x - reach, centre.x + reach].map((x) => clamp(Math.round(x), 0, base.width))
  const [top, bottom] = [centre.y - reach, centre.y + reach].map((y) => clamp(Math.round(y), 0, base.height))
  const onProduct = (x: number, y: number): Point => {
    const shares = sharesIn(place, x, y)
    return pointIn(wholeFrame(front), shares.x, shares.y)
  }
  const origin = onProduct(left, top)
  const from = ({ x, y }: Point): Point => ({ x: x - origin.x, y: y - origin.y })
  const window = { origin, across: from(onProduct(right, top)), down: from(onProduct(left, bottom)) }
  const patch = warp(front, window, { width: right - left, height: bottom - top })

  const image = { ...base, data: new Uint8Array(base.data) }
  const mask = { width: base.width, height: base.height, data: new Uint8Array(base.width * base.height) }
  for (let index = 0; index < patch.width * patch.height; index++) {
    const alpha = patch.data[index * 4 + 3] / 255
    if (alpha === 0) continue
    const pixel = (top + Math.floor(index / patch.width)) * base.width + left + (index % patch.width)
    mask.data[pixel] = 255
    for (let channel = 0; channel < 3; channel++) {
      const at = pixel * 4 + channel
      image.data[at] = Math.round(base.data[at] + (patch.data[index * 4 + channel] - base.data[at]) * alpha)
    }
  }
  return { image, mask }
}
