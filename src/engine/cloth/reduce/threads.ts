import type { Facts } from './facts'

/** A piece with less area than a band of this width across its box, in metres, is a thread or a stitch. */
const THREAD_WIDTH = 0.005
/** Threads are trimming. Where they are more of the area than this, they are the garment: a fringe or a net. */
const MOST_THREAD_SHARE = 0.3

/** Marks the pieces that may be topstitching, by piece number. Whether they lie on cloth is for the caller to check. */
export function findThreads({ positions, pieceOfVertex, pieceAreas, area }: Facts): Uint8Array | undefined {
  if (pieceAreas.length < 2) return undefined
  const lows = new Float32Array(pieceAreas.length * 3).fill(Infinity)
  const highs = new Float32Array(pieceAreas.length * 3).fill(-Infinity)
  for (let vertex = 0; vertex < pieceOfVertex.length; vertex++) {
    const box = pieceOfVertex[vertex] * 3
    for (let axis = 0; axis < 3 && box >= 0; axis++) {
      const value = positions[vertex * 3 + axis]
      if (value < lows[box + axis]) lows[box + axis] = value
      if (value > highs[box + axis]) highs[box + axis] = value
    }
  }
  const isThread = Uint8Array.from(pieceAreas, (pieceArea, piece) => {
    const size = Math.hypot(...[0, 1, 2].map((axis) => highs[piece * 3 + axis] - lows[piece * 3 + axis]))
    return Number(pieceArea < size * THREAD_WIDTH)
  })
  const threadArea = pieceAreas.reduce((sum, pieceArea, piece) => sum + pieceArea * isThread[piece], 0)
  return threadArea > 0 && threadArea < area * MOST_THREAD_SHARE ? isThread : undefined
}
