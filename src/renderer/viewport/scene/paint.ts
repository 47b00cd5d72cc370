/** Vertex colours, as linear bytes. */
import * as three from 'three'
import type { ViewMesh } from '../../../shared/api/viewport'
import { INFLUENCES, type Vec3 } from '../../../shared/model'
import { DEEPEST_MM, DEPTH_RAMP, distinctColor, HIDDEN_CONTACT, rampAt, WEIGHT_RAMP } from '../ramps'
import type { Colouring } from './protocol'

function linear([red, green, blue]: Vec3): Vec3 {
  const { r, g, b } = new three.Color().setRGB(red / 255, green / 255, blue / 255, three.SRGBColorSpace)
  return [r * 255, g * 255, b * 255]
}

const STEPS = 64
const tableOf = (ramp: Vec3[]): Vec3[] => Array.from({ length: STEPS + 1 }, (_, i) => linear(rampAt(ramp, i / STEPS)))
const WEIGHTS = tableOf(WEIGHT_RAMP)
const DEPTHS = tableOf(DEPTH_RAMP)
const HIDDEN = linear(HIDDEN_CONTACT)
const lookUp = (table: Vec3[], share: number): Vec3 => table[Math.round(Math.min(1, share) * STEPS)]

/** Three bytes a vertex, or nothing when the mesh lacks what the colouring shows. */
export function vertexColors({ positions, skin, islands }: ViewMesh, colouring: Colouring): Uint8Array | undefined {
  const colors = new Uint8Array(positions.length)
  if (colouring.by === 'island' && islands) {
    const palette = colouring.colors.map(linear)
    for (let vertex = 0; vertex < islands.length; vertex++) colors.set(palette[islands[vertex]] ?? HIDDEN, vertex * 3)
    return colors
  }
  if (colouring.by !== 'weights' || !skin) return undefined
  const palette: Vec3[] = []
  for (let vertex = 0; vertex * 3 < colors.length; vertex++) {
    let chosen = 0
    for (let slot = vertex * INFLUENCES; slot < (vertex + 1) * INFLUENCES; slot++) {
      const bone = skin.joints[slot]
      if (bone === colouring.bone) chosen += skin.weights[slot]
      palette[bone] ??= linear(distinctColor(bone))
      for (let i = 0; i < 3; i++) colors[vertex * 3 + i] += palette[bone][i] * skin.weights[slot]
    }
    if (colouring.bone !== undefined) colors.set(lookUp(WEIGHTS, chosen), vertex * 3)
  }
  return colors
}

/** Four bytes a vertex, from signed depths as `ViewContacts` has them. */
export function faultColors(depthsMm: Float32Array): Uint8Array {
  const colors = new Uint8Array(depthsMm.length * 4)
  for (let vertex = 0; vertex < depthsMm.length; vertex++) {
    const depth = depthsMm[vertex]
    if (depth === 0) continue
    colors.set(depth > 0 ? lookUp(DEPTHS, depth / DEEPEST_MM) : HIDDEN, vertex * 4)
    colors[vertex * 4 + 3] = depth > 0 ? 225 : 130
  }
  return colors
}
