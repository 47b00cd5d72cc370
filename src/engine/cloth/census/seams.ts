/** Finds seams whose two sides were written with slightly different numbers. */
import { nextCorner, OPEN } from '../../core/geometry/edge-links'
import type { SewnSurface } from './surface'

/**
 * These distances are shares of the garment's size. A gap of about 0.1 mm is rounding; one of about 1 mm is a seam that
 * the simulation left open.
 */
const ROUNDING = 1e-4
const AJAR = 1e-3
/** A vertex moves by at most this share of its faces' width, so that no narrow strip closes on itself. */
const WIDTH_SHARE = 0.3
/** Cloth that runs on from two borders in directions this alike is two layers, not two sides of a seam. */
const STACKED_COSINE = 0.3
const MOST_COMPARED = 64

interface Border {
  vertices: number[]
  /** How far each border vertex may move. */
  reaches: Float32Array
  /** The unit direction from each border vertex into its cloth. */
  inward: Float32Array
}

/** For each vertex, the one that it joins; or nothing when no seam is open. `corners` must hold every open edge. */
export function matchSeamVertices(surface: SewnSurface, corners: Uint32Array): Uint32Array | undefined {
  const { positions, size } = surface
  const { vertices, reaches, inward } = borderOf(surface, corners)
  const cell = 4 * AJAR * size
  const mask = 2 ** Math.ceil(Math.log2(vertices.length + 1)) * 2 - 1
  const heads = new Int32Array(mask + 1).fill(-1)
  const following = new Int32Array(vertices.length)
  const slotOf = (x: number, y: number, z: number): number =>
    (Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791)) & mask
  let remap: Uint32Array | undefined

  for (let i = 0; i < vertices.length; i++) {
    const x = positions[vertices[i] * 3]
    const y = positions[vertices[i] * 3 + 1]
    const z = positions[vertices[i] * 3 + 2]
    const reach = reaches[i]
    let nearest = -1
    let nearestDistance = reach
    // The reach is under a cell, so on each axis it touches one cell or two.
    const [lowX, lowY, lowZ] = [(x - reach) / cell, (y - reach) / cell, (z - reach) / cell].map(Math.floor)
    const spread =
      +((x + reach) / cell >= lowX + 1) |
      (+((y + reach) / cell >= lowY + 1) << 1) |
      (+((z + reach) / cell >= lowZ + 1) << 2)
    for (let step = 0; step <= spread; step++) {
      if (step & ~spread) continue
      let other = heads[slotOf(lowX + (step & 1), lowY + ((step >> 1) & 1), lowZ + (step >> 2))]
      for (let compared = 0; other >= 0 && compared < MOST_COMPARED; other = following[other], compared++) {
        const at = vertices[other] * 3
        const distance = Math.sqrt(
          (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2,
        )
        if (distance >= nearestDistance || distance >= reaches[other]) continue
        const cosine =
          inward[i * 3] * inward[other * 3] +
          inward[i * 3 + 1] * inward[other * 3 + 1] +
          inward[i * 3 + 2] * inward[other * 3 + 2]
        if (distance > ROUNDING * size && cosine > STACKED_COSINE) continue
        nearest = other
        nearestDistance = distance
      }
    }
    if (nearest >= 0) {
      remap ??= new Uint32Array(positions.length / 3).map((_, vertex) => vertex)
      remap[vertices[i]] = vertices[nearest]
    } else {
      const slot = slotOf(Math.floor(x / cell), Math.floor(y / cell), Math.floor(z / cell))
      following[i] = heads[slot]
      heads[slot] = i
    }
  }
  return remap
}

function borderOf({ positions, indices, across, areas, size }: SewnSurface, corners: Uint32Array): Border {
  const numbers = new Int32Array(positions.length / 3).fill(-1)
  const vertices: number[] = []
  const reaches = new Float32Array(corners.length * 2).fill(AJAR * size)
  const inward = new Float32Array(corners.length * 6)
  for (let i = 0; i < corners.length; i++) {
    const corner = corners[i]
    if (across[corner] !== OPEN) continue
    const from = indices[corner]
    const to = indices[nextCorner(corner)]
    const apex = indices[nextCorner(nextCorner(corner))]
    let lengthSquared = 0
    let along = 0
    for (let axis = 0; axis < 3; axis++) {
      const edge = positions[to * 3 + axis] - positions[from * 3 + axis]
      lengthSquared += edge * edge
      along += edge * (positions[apex * 3 + axis] - positions[from * 3 + axis])
    }
    const length = Math.sqrt(lengthSquared)
    const height = (2 * areas[(corner / 3) | 0]) / length
    for (let end = 0; end < 2; end++) {
      const vertex = end ? to : from
      if (numbers[vertex] < 0) numbers[vertex] = vertices.push(vertex) - 1
      const number = numbers[vertex]
      reaches[number] = Math.min(reaches[number], WIDTH_SHARE * length, WIDTH_SHARE * height)
      for (let axis = 0; axis < 3 && height > 0; axis++) {
        const start = positions[from * 3 + axis]
        const foot = start + ((positions[to * 3 + axis] - start) * along) / lengthSquared
        inward[number * 3 + axis] += (positions[apex * 3 + axis] - foot) / height
      }
    }
  }
  for (let at = 0; at < vertices.length * 3; at += 3) {
    const length = Math.sqrt(inward[at] ** 2 + inward[at + 1] ** 2 + inward[at + 2] ** 2) || 1
    for (let axis = at; axis < at + 3; axis++) inward[axis] /= length
  }
  return { vertices, reaches, inward }
}
