import type { Mesh } from '../../../shared/model'

/** The two steps of the R2 sequence (Roberts, 2018), which fills a square evenly. */
const STEP_U = 0.7548776662466927
const STEP_V = 0.5698402909980532

export interface AreaSample {
  points: Float32Array
  /** The face that each point lies on. */
  faces: Uint32Array
}

export function sumOf(values: Float32Array, start: number, end: number): number {
  let sum = 0
  for (let i = start; i < end; i++) sum += values[i]
  return sum
}

/** `count` points spread over a mesh in proportion to `areas`, the same each time. A face of area 0 gets none. */
export function sampleByArea({ positions, indices }: Mesh, areas: Float32Array, count: number): AreaSample {
  const total = sumOf(areas, 0, areas.length)
  const faces = new Uint32Array(total > 0 ? count : 0)
  const points = new Float32Array(faces.length * 3)
  let face = 0
  let reached = areas[0]
  for (let i = 0; i < faces.length; i++) {
    // The step is jittered, since a fixed one would line up with the rows of a regular mesh.
    const wanted = ((i + 0.01 + 0.98 * ((i * Math.SQRT2) % 1)) * total) / count
    while (reached <= wanted && face + 1 < areas.length) reached += areas[++face]
    faces[i] = face
    const root = Math.sqrt((0.5 + i * STEP_U) % 1)
    const u = root * ((0.5 + i * STEP_V) % 1)
    for (let axis = 0; axis < 3; axis++) {
      points[i * 3 + axis] =
        (1 - root) * positions[indices[face * 3] * 3 + axis] +
        u * positions[indices[face * 3 + 1] * 3 + axis] +
        (root - u) * positions[indices[face * 3 + 2] * 3 + axis]
    }
  }
  return { points, faces }
}
