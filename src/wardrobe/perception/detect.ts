/** Decodes the two single-shot detectors, which share a layout: a box and some key points for each anchor. */
import type { Image } from '../../engine/core/image/image'
import { distance, type Frame, type Point, pointIn } from './raster'
import { infer, NETWORKS, sigmoid } from './runtime'

export interface Detection {
  score: number
  /** Of the face, for people too. */
  centre: Point
  side: number
  points: Point[]
}

const ANCHORS = {
  personDetector: anchorsOf([
    [28, 2],
    [14, 2],
    [7, 6],
  ]),
  faceDetector: anchorsOf([
    [16, 2],
    [8, 6],
  ]),
}

function anchorsOf(grids: [cells: number, anchorsEach: number][]): Point[] {
  return grids.flatMap(([cells, each]) =>
    Array.from({ length: cells * cells * each }, (_, index) => {
      const cell = Math.floor(index / each)
      return { x: ((cell % cells) + 0.5) / cells, y: (Math.floor(cell / cells) + 0.5) / cells }
    }),
  )
}

/** What the detector finds in any of the square frames, once each and the surest first. */
export async function detect(
  name: keyof typeof ANCHORS,
  image: Image,
  frames: Frame[],
  leastScore: number,
): Promise<Detection[]> {
  const anchors = ANCHORS[name]
  const { side } = NETWORKS[name]
  const found: Detection[] = []
  for (const frame of frames) {
    const [values, logits] = await infer(name, image, frame)
    const stride = values.length / anchors.length
    anchors.forEach((anchor, index) => {
      if (sigmoid(logits[index]) < leastScore) return
      const at = index * stride
      const point = (offset: number): Point =>
        pointIn(frame, anchor.x + values[at + offset] / side, anchor.y + values[at + offset + 1] / side)
      found.push({
        score: sigmoid(logits[index]),
        centre: point(0),
        side: (values[at + 2] / side) * Math.hypot(frame.across.x, frame.across.y),
        points: Array.from({ length: (stride - 4) / 2 }, (_, key) => point(4 + key * 2)),
      })
    })
  }
  const kept: Detection[] = []
  for (const next of found.sort((a, b) => b.score - a.score)) {
    if (kept.every((other) => distance(other.centre, next.centre) > (other.side + next.side) * 0.35)) kept.push(next)
  }
  return kept
}
