/**
 * Ambient occlusion by interleaved sampling (Keller and Heidrich, 2001): each texel casts one ray of a pattern that
 * repeats every few texels, and a blur of the pattern's size gives every texel all of its directions.
 */
import type { Bvh } from '../../core/geometry/bvh'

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

/** How much light the texel's one ray lets in, from 0 to 255. `ray` is a point, then the unit normal there. */
export function openness(dense: Bvh, ray: Float64Array, column: number, row: number): number {
  const at = ((row % PERIOD) * PERIOD + (column % PERIOD)) * 3
  const dx = ray[3] + OFFSETS[at] * SPREAD
  const dy = ray[4] + OFFSETS[at + 1] * SPREAD
  const dz = ray[5] + OFFSETS[at + 2] * SPREAD
  const scale = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz)
  const [x, y, z] = [ray[0] + ray[3] * LIFT, ray[1] + ray[4] * LIFT, ray[2] + ray[5] * LIFT]
  return dense.blocks(x, y, z, dx * scale, dy * scale, dz * scale, RANGE) ? 255 * DARKEST : 255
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
