/** The colours that the 3D view paints with and its legends show. They are sRGB, 0 to 255. */
import type { Vec3 } from '../../shared/model'

/** Blue to red, as weight painting is everywhere. */
export const WEIGHT_RAMP: Vec3[] = [
  [36, 58, 168],
  [30, 178, 208],
  [64, 200, 88],
  [246, 214, 52],
  [228, 44, 38],
]
export const DEPTH_RAMP: Vec3[] = [
  [255, 214, 48],
  [255, 112, 24],
  [222, 16, 48],
]
/** Poke this deep gets the ramp's last colour. */
export const DEEPEST_MM = 20
/** Cloth that is inside the body where no skin shows. */
export const HIDDEN_CONTACT: Vec3 = [168, 120, 255]

const HUES: Vec3[] = [
  [232, 84, 84],
  [236, 200, 72],
  [92, 200, 108],
  [72, 196, 220],
  [96, 112, 232],
  [216, 104, 212],
  [232, 84, 84],
]
const GOLDEN_SHARE = 0.618034

export function rampAt(ramp: Vec3[], share: number): Vec3 {
  const place = share * (ramp.length - 1)
  const low = Math.min(ramp.length - 2, Math.floor(place))
  return ramp[low].map((value, i) => value + (ramp[low + 1][i] - value) * (place - low)) as Vec3
}

/** Neighbouring numbers get colours that are far apart. */
export const distinctColor = (index: number): Vec3 => rampAt(HUES, (index * GOLDEN_SHARE) % 1)

export const cssColor = (color: Vec3): string => `rgb(${color.join(' ')})`
