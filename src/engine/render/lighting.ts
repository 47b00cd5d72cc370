/** Studio lights that move with the camera: a warm key from the upper left, a cool fill, a rim and a soft sky. */
import type { Surface } from './surface'

const normal = new Float64Array(3)

/** Writes the lit, linear colour of a face at the centre of a sample. */
export function shade(surface: Surface, face: number, column: number, row: number, lit: Float64Array): void {
  surface.locate(face, column, row)
  surface.tint(face)
  surface.normal(face, normal)
  const scale = 1 / (Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]) + 1e-9)
  const right = normal[0] * scale
  const up = normal[1] * scale
  const toEye = normal[2] * scale

  // The key wraps a little past its terminator, as a large soft box does.
  const wrapped = Math.max(0, (-0.48 * right + 0.52 * up + 0.706 * toEye + 0.25) / 1.25)
  const key = 0.76 * wrapped * (0.45 + 0.55 * wrapped)
  const fill = 0.2 * Math.max(0, 0.78 * right - 0.05 * up + 0.62 * toEye)
  const sky = 0.17 + 0.06 * up
  const grazing = 1 - Math.abs(toEye)
  const rim = 0.3 * grazing * grazing * Math.max(0, 0.8 * right + 0.6 * up)
  let highlight = Math.max(0, -0.26 * right + 0.281 * up + 0.923 * toEye)
  for (let i = 0; i < 5; i++) highlight *= highlight
  const sheen = highlight * (0.012 + 0.2 * surface.finish(face).gloss) + 0.08 * rim

  const { color } = surface
  lit[0] = color[0] * (1.02 * key + 0.9 * fill + sky + rim) + sheen
  lit[1] = color[1] * (key + fill + sky + rim) + sheen
  lit[2] = color[2] * (0.96 * key + 1.14 * fill + sky + rim) + sheen
  surface.overpaint(face, 0.55 + 0.55 * key, lit)
}
