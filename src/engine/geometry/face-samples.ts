/**
 * Where a face is tested, as `u, v` pairs: its centre, and two thirds of the way from each edge's midpoint to the
 * opposite corner. A knee can pass through a face whose corners are all outside the body.
 */
export const FACE_SAMPLES = Float64Array.of(1 / 3, 1 / 3, 1 / 6, 1 / 6, 2 / 3, 1 / 6, 1 / 6, 2 / 3)
export const SAMPLES_PER_FACE = FACE_SAMPLES.length / 2

/** About `count` faces spread evenly by area. A large face can come up more than once. */
export function facesByArea(areas: Float32Array, count: number): Uint32Array {
  let total = 0
  for (let face = 0; face < areas.length; face++) total += areas[face]
  const faces: number[] = []
  let covered = 0
  for (let face = 0; face < areas.length; face++) {
    covered += areas[face]
    while ((faces.length + 0.5) * total < covered * count) faces.push(face)
  }
  return Uint32Array.from(faces)
}
