/** Studio lights that move with the camera: a warm key from the upper left, a cool fill, a rim and a soft sky. */
import type { Surface } from './surface'

/** Clamps a value at zero without a branch. It runs five times for each pixel, and `Math.max` has to allow for NaN. */
const positive = (value: number): number => (value + Math.abs(value)) / 2

/** Writes the lit, linear colour of a face at the centre of a sample. */
export function shade(surface: Surface, face: number, column: number, row: number, lit: Float64Array): void {
  surface.locate(face, column, row)
  const x = surface.normal(0)
  const y = surface.normal(1)
  const z = surface.normal(2)
  const scale = 1 / (Math.sqrt(x * x + y * y + z * z) + 1e-9)
  const right = x * scale
  const up = y * scale
  const toEye = z * scale

  // The key wraps a little past its terminator, as a large soft box does.
  const wrapped = positive((-0.48 * right + 0.52 * up + 0.706 * toEye + 0.25) / 1.25)
  const key = 0.76 * wrapped * (0.45 + 0.55 * wrapped)
  const fill = 0.2 * positive(0.78 * right - 0.05 * up + 0.62 * toEye)
  const sky = 0.17 + 0.06 * up
  const grazing = 1 - Math.abs(toEye)
  const rim = 0.3 * grazing * grazing * positive(0.8 * right + 0.6 * up)
  let highlight = positive(-0.26 * right + 0.281 * up + 0.923 * toEye)
  for (let i = 0; i < 5; i++) highlight *= highlight
  const sheen = highlight * (0.012 + 0.2 * surface.current.gloss) + 0.08 * rim

  const { color } = surface
  lit[0] = color[0] * (1.02 * key + 0.9 * fill + sky + rim) + sheen
  lit[1] = color[1] * (key + fill + sky + rim) + sheen
  lit[2] = color[2] * (0.96 * key + 1.14 * fill + sky + rim) + sheen
  if (surface.isPainted) surface.overpaint(0.55 + 0.55 * key, lit)
}
