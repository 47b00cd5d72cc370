/** The mannequin's shape: the left half of a woman 1.77 m tall, in a T-pose. */
import { curveThrough, ease } from './curves'
import { blend, ellipsoid, type Field, loft, rod } from './fields'
import { FINGERS } from './skeleton'

const trunk = loft(
  'z',
  [
    [0.91, -0.15, 0.15, -0.078, 0.095],
    [0.97, -0.162, 0.162, -0.09, 0.1],
    [1.04, -0.145, 0.145, -0.093, 0.083],
    [1.125, -0.118, 0.118, -0.088, 0.066],
    [1.21, -0.126, 0.126, -0.094, 0.078],
    [1.3, -0.141, 0.141, -0.096, 0.098],
    [1.39, -0.148, 0.148, -0.075, 0.102],
  ],
  [0.085, 0.098],
)
const bosom = rod([0, -0.066, 1.3], [0.064, -0.068, 1.3], 0.048, 0.055)
const seat = ellipsoid([0.045, 0.042, 0.925], [0.1, 0.078, 0.1])
const shoulderSlope = rod([0.02, 0.03, 1.482], [0.15, 0.018, 1.44], 0.032, 0.03)
const neck = rod([0, 0.026, 1.46], [0, 0.008, 1.6], 0.048, 0.042)

const skull = ellipsoid([0, 0.002, 1.675], [0.072, 0.09, 0.088])
const cheeks = ellipsoid([0, -0.022, 1.634], [0.064, 0.068, 0.073])
const chin = ellipsoid([0, -0.052, 1.584], [0.028, 0.028, 0.024])
const nose = rod([0, -0.083, 1.66], [0, -0.095, 1.627], 0.004, 0.0075)
const eyeHollow = ellipsoid([0.033, -0.106, 1.656], [0.026, 0.018, 0.014])
const bun = ellipsoid([0, 0.104, 1.7], [0.045, 0.04, 0.043])

const hairHeight = curveThrough([
  [-0.1, 1.722],
  [-0.065, 1.706],
  [-0.035, 1.672],
  [0, 1.632],
  [0.04, 1.606],
  [0.08, 1.598],
])

/** A field that is positive in the hair, which is parted in the middle. */
export const hairline: Field = (x, y, z) =>
  z - hairHeight(y) - 0.02 * ease(0.05, -0.02, Math.abs(x)) * ease(0, -0.05, y)

const arm = loft(
  'x',
  [
    [0.17, -0.036, 0.066, 1.378, 1.476],
    [0.23, -0.031, 0.062, 1.382, 1.474],
    [0.32, -0.023, 0.059, 1.388, 1.468],
    [0.44, -0.013, 0.053, 1.399, 1.461],
    [0.51, -0.02, 0.055, 1.397, 1.463],
    [0.61, -0.012, 0.043, 1.408, 1.453],
    [0.69, -0.008, 0.038, 1.413, 1.447],
    [0.74, -0.02, 0.048, 1.415, 1.445],
    [0.77, -0.023, 0.052, 1.419, 1.444],
  ],
  [0.06, 0.02],
)
export const fingers: Record<string, Field> = Object.fromEntries(
  Object.entries(FINGERS).map(([name, [knuckle, tip]]) => [
    name,
    name === 'thumb' ? rod(knuckle, tip, 0.015, 0.008) : rod(knuckle, tip, 0.0098, 0.0078),
  ]),
)
const fingerFields = Object.values(fingers)

const leg = loft(
  'z',
  [
    [0.06, 0.084, 0.136, -0.004, 0.062],
    [0.12, 0.084, 0.134, 0, 0.06],
    [0.22, 0.072, 0.142, -0.012, 0.066],
    [0.36, 0.052, 0.158, -0.03, 0.088],
    [0.455, 0.054, 0.149, -0.04, 0.064],
    [0.515, 0.049, 0.15, -0.054, 0.055],
    [0.6, 0.038, 0.16, -0.065, 0.062],
    [0.72, 0.022, 0.174, -0.08, 0.08],
    [0.82, 0.016, 0.181, -0.083, 0.088],
    [0.9, 0.015, 0.178, -0.074, 0.086],
  ],
  [0.03, 0.13],
)
const foot = loft(
  'y',
  [
    [-0.128, 0.08, 0.154, -0.008, 0.028],
    [-0.09, 0.076, 0.16, -0.008, 0.036],
    [-0.03, 0.079, 0.148, -0.006, 0.066],
    [0.01, 0.081, 0.14, -0.006, 0.088],
    [0.045, 0.081, 0.139, -0.008, 0.062],
  ],
  [0.035, 0.032],
)

function head(x: number, y: number, z: number): number {
  const scalp = skull(x, y, z) - 0.008 * ease(-0.008, 0.016, hairline(x, y, z))
  const face = -blend(-blend(scalp, blend(cheeks(x, y, z), chin(x, y, z), 0.014), 0.008), eyeHollow(x, y, z), 0.02)
  return blend(blend(face, nose(x, y, z), 0.012), bun(x, y, z), 0.008)
}

function hand(x: number, y: number, z: number): number {
  let nearest = Infinity
  for (const finger of fingerFields) nearest = Math.min(nearest, finger(x, y, z))
  return blend(arm(x, y, z), nearest, 0.013)
}

/** The body's field from the waist down. Trousers and skirts are cut to it. */
export const lowerBody: Field = (x, y, z) => {
  if (z < 0.2) return -blend(-blend(leg(x, y, z), foot(x, y, z), 0.025), z, 0.006)
  if (z < 0.7) return leg(x, y, z)
  return blend(blend(trunk(x, y, z), seat(x, y, z), 0.03), leg(x, y, z), 0.022)
}

/** The whole body's field. At each height it evaluates only the shapes that reach that height. */
export const figure: Field = (x, y, z) => {
  if (z < 1.15) return lowerBody(x, y, z)
  if (x > 0.6) return hand(x, y, z)
  if (x > 0.3) return arm(x, y, z)
  const chest = blend(blend(trunk(x, y, z), bosom(x, y, z), 0.045), shoulderSlope(x, y, z), 0.035)
  const bust = blend(blend(chest, arm(x, y, z), 0.025), neck(x, y, z), 0.03)
  return z < 1.5 ? bust : blend(bust, head(x, y, z), 0.016)
}
