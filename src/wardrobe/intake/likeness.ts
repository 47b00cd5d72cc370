/** Compares faces by the directions of the edges round their features, after Lowe's SIFT descriptor (2004). */
import type { Image } from '../../engine/core/image/image'
import { type Face, faceFrame } from '../perception/faces'
import { blur, brightness, cutOut, type Raster, sharesIn } from '../perception/raster'

const SIDE = 96
const DIRECTIONS = 8
const CELL = 5
/** Mesh points on the brows, eyes, nose and outline, which an expression moves least. */
const FEATURES = [
  70, 105, 107, 336, 334, 300, 33, 159, 133, 362, 386, 263, 168, 195, 4, 98, 327, 2, 0, 10, 54, 284, 127, 356, 152,
]

/** From 0 to 1. Both faces are first brought down to the detail of the smaller. */
export function likeness(first: { image: Image; face: Face }, second: { image: Image; face: Face }): number {
  const radius = Math.min(first.face.width, second.face.width) < 70 ? 1 : 0
  const [a, b] = [first, second].map(({ image, face }) => describe(image, face, radius))
  return a.reduce((sum, value, index) => sum + value * b[index], 0) / FEATURES.length
}

function describe(image: Image, face: Face, blurRadius: number): number[] {
  const frame = faceFrame(face, 1.4)
  const edges = edgesOf(blur(cutOut(image, frame, SIDE), blurRadius))
  return FEATURES.flatMap((index) => {
    const { x, y } = sharesIn(frame, face.points[index].x, face.points[index].y)
    const values: number[] = []
    for (let cell = 0; cell < 9; cell++) {
      const column = Math.round(x * SIDE) + ((cell % 3) - 1) * CELL
      const row = Math.round(y * SIDE) + (Math.floor(cell / 3) - 1) * CELL
      for (let way = 0; way < DIRECTIONS; way++)
        values.push(Math.sqrt(Math.max(0, edges[(row * SIDE + column) * DIRECTIONS + way] ?? 0)))
    }
    const mean = values.reduce((sum, value) => sum + value) / values.length
    const length = Math.hypot(...values.map((value) => value - mean)) || 1
    return values.map((value) => (value - mean) / length)
  })
}

/** For each pixel, how strong the edges of each direction are in the cell round it. */
function edgesOf(raster: Raster): Float32Array {
  const data = new Float32Array(SIDE * SIDE * DIRECTIONS)
  for (let pixel = SIDE; pixel < SIDE * (SIDE - 1); pixel++) {
    const across = brightness(raster, pixel + 1) - brightness(raster, pixel - 1)
    const down = brightness(raster, pixel + SIDE) - brightness(raster, pixel - SIDE)
    const way = (Math.atan2(down, across) / (2 * Math.PI) + 1) * DIRECTIONS
    data[pixel * DIRECTIONS + (Math.floor(way) % DIRECTIONS)] += Math.hypot(across, down) * (1 - (way % 1))
    data[pixel * DIRECTIONS + (Math.floor(way + 1) % DIRECTIONS)] += Math.hypot(across, down) * (way % 1)
  }
  return blur({ ...raster, data }, (CELL - 1) / 2).data
}
