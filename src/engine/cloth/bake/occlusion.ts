/**
 * Ambient occlusion by interleaved sampling (Keller and Heidrich, 2001): each texel casts one ray of a pattern that
 * repeats every few texels, and a blur of the pattern's size gives every texel all of its directions.
 */
import type { GridTracer } from './face-grid'

export const OCCLUSION_SIDE = 512
/** Cloth farther away, in metres, casts no occlusion, since it will have moved by the next frame. */
const RANGE = 0.06
const LIFT = 0.0004
/** Cloth that is hidden at rest comes into view in motion, so none of it is black. */
const DARKEST = 0.3
const RADIUS = 2
const PERIOD = 2 * RADIUS + 1
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5))

/** Points spread over a unit sphere. Added to a normal, they give directions weighted by their cosine. */
const OFFSETS = Float64Array.from(
  Array.from({ length: PERIOD ** 2 }, (_, cell) => {
    const turn = (cell * 7) % PERIOD ** 2
    const z = 1 - (2 * turn + 1) / PERIOD ** 2
    return [
      Math.sqrt(1 - z * z) * Math.cos(turn * GOLDEN_ANGLE),
      Math.sqrt(1 - z * z) * Math.sin(turn * GOLDEN_ANGLE),
      z,
    ]
  }).flat(),
)
/** Rays that graze the surface would be stopped by its own facets, so all lean a little towards the normal. */
const SPREAD = 0.9

const ray = new Float64Array(6)

/** How much light the texel's one ray lets in, from 0 to 255. `surface` is a point, then the unit normal there. */
export function openness(dense: GridTracer, surface: Float64Array, column: number, row: number): number {
  const at = ((row % PERIOD) * PERIOD + (column % PERIOD)) * 3
  for (let i = 0; i < 3; i++) {
    ray[i] = surface[i] + surface[3 + i] * LIFT
    ray[3 + i] = surface[3 + i] + OFFSETS[at + i] * SPREAD
  }
  const scale = 1 / Math.sqrt(ray[3] * ray[3] + ray[4] * ray[4] + ray[5] * ray[5])
  for (let i = 3; i < 6; i++) ray[i] *= scale
  return dense.cast(ray, RANGE) ? 255 * DARKEST : 255
}

/** The rays' results, blurred within each panel. `panels` is -1 for a texel that has none. */
export function blurOcclusion(rays: Uint8Array, panels: Int32Array, side: number): Float32Array {
  let values: Float32Array = Float32Array.from(rays)
  for (const radius of [RADIUS, 1]) for (const step of [1, side]) values = blurred(values, panels, step, radius)
  return values
}

function blurred(values: Float32Array, panels: Int32Array, step: number, radius: number): Float32Array {
  const result = new Float32Array(values.length)
  for (let texel = 0; texel < values.length; texel++) {
    if (panels[texel] < 0) continue
    let sum = 0
    let count = 0
    const last = Math.min(values.length - 1, texel + radius * step)
    for (let other = texel - radius * step; other <= last; other += step) {
      if (other < 0 || panels[other] !== panels[texel]) continue
      sum += values[other]
      count++
    }
    result[texel] = sum / count
  }
  return result
}
