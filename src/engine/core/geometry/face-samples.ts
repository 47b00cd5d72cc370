/**
 * Where a face is tested, as `u, v` pairs: its centre, and two thirds of the way from each edge's midpoint to the
 * opposite corner. A knee can pass through a face whose corners are all outside the body.
 */
export const FACE_SAMPLES = Float64Array.of(1 / 3, 1 / 3, 1 / 6, 1 / 6, 2 / 3, 1 / 6, 1 / 6, 2 / 3)
