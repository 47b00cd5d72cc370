/** Detail up to this many metres above or below the reduced cloth is baked: a button, a bead or a fold. */
export const REACH = 0.015
/** A dropped piece that stood out less than this many metres, such as a stitch, is not missed without a bake. */
export const FLAT = 0.003
/** A piece with less area than this, in square metres, is a trim. A thread round a whole hem has about as much. */
export const TRIM_AREA = 0.004
