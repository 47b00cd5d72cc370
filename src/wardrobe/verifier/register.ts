/** Finds how far a candidate has slid or zoomed from its base, from the protected pixels alone. */
import { blur, clamp, type Frame, greyOf, quantile, type Raster, type Size } from '../perception/raster'
import type { Mask } from '../ports'

/** How far the picture's centre has moved, then its right and bottom edges from that centre, in pixels. */
type Motion = [x: number, y: number, wider: number, taller: number]

export interface ImageRegistration {
  /** As shares of the picture's longer side. */
  shift: number
  zoom: number
  /** The farthest that any point has moved, in the same unit. */
  reach: number
  /** How badly the protected edges still fit. */
  cost: number
  /** Where the base's rectangle lies in a candidate of the given size. */
  frameIn(size: Size): Frame
}

const SAMPLES = 1500
const BLUR_RADII = [8, 3, 1]
/** One badly matched point, such as one under an added hat, may cost no more than this many levels. */
const WORST_COST = 40
const MOVES: Motion[] = [
  [1, 0, 0, 0],
  [0, 1, 0, 0],
  [0, 0, 1, 1],
  // Each edge alone.
  [1, 0, 1, 0],
  [1, 0, -1, 0],
  [0, 1, 0, 1],
  [0, 1, 0, -1],
]

export function register(base: Raster, candidate: Raster, protectedArea: Mask): ImageRegistration {
  const still: Motion = [0, 0, 0, 0]
  const [baseGrey, candidateGrey] = [greyOf(base), greyOf(candidate)]
  let motion = still
  let misfit = 0
  for (const radius of BLUR_RADII) {
    const cost = costOf(blur(baseGrey, radius), blur(candidateGrey, radius), protectedArea)
    if (radius === BLUR_RADII[0]) motion = coarseSearch(cost, base)
    // A wide blur smears the new garment into what is protected, and may have led astray.
    motion = descend(cost, cost(motion) < cost(still) ? motion : still, radius)
    // Standing still wins unless moving is clearly better: a plain wall fits any motion.
    if (cost(motion) > (radius > 1 ? 0.8 : 0.93) * cost(still)) motion = still
    misfit = cost(motion)
  }
  const { width, height } = base
  const [x, y, wider, taller] = motion
  const side = Math.max(width, height)
  return {
    shift: Math.hypot(x, y) / side,
    zoom: wider / width + taller / height,
    reach: Math.hypot(Math.abs(x) + Math.abs(wider), Math.abs(y) + Math.abs(taller)) / side,
    cost: misfit,
    frameIn: (size) => ({
      origin: { x: ((x - wider) * size.width) / width, y: ((y - taller) * size.height) / height },
      across: { x: size.width * (1 + (2 * wider) / width), y: 0 },
      down: { x: 0, y: size.height * (1 + (2 * taller) / height) },
    }),
  }
}

/** The steepest protected pixel of each cell of a grid, so that edges all over the picture have a say. */
function edgePixels({ width, height, data }: Raster, protectedArea: Mask): number[] {
  const cell = Math.ceil(Math.sqrt((width * height) / SAMPLES))
  const columns = Math.ceil(width / cell)
  const steepest = new Float32Array(columns * Math.ceil(height / cell)).fill(0.5)
  const chosen = new Int32Array(steepest.length)
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x++) {
      const pixel = y * width + x
      const slope = Math.abs(data[pixel + 1] - data[pixel - 1]) + Math.abs(data[pixel + width] - data[pixel - width])
      const slot = Math.floor(y / cell) * columns + Math.floor(x / cell)
      if (!protectedArea.data[pixel] || slope <= steepest[slot]) continue
      steepest[slot] = slope
      chosen[slot] = pixel
    }
  }
  return [...chosen].filter((pixel) => pixel > 0)
}

function costOf(base: Raster, { width, height, data }: Raster, protectedArea: Mask): (motion: Motion) => number {
  const pixels = edgePixels(base, protectedArea)
  // Taken all over, since at edges a motion would pass for a change of light.
  const everywhere = Array.from({ length: SAMPLES }, (_, index) => Math.floor((index * data.length) / SAMPLES))
  const lighter = quantile(
    everywhere.map((pixel) => data[pixel] - base.data[pixel]),
    0.5,
  )
  return ([dx, dy, wider, taller]) => {
    let sum = 0
    for (const pixel of pixels) {
      const column = pixel % width
      const row = (pixel - column) / width
      const x = Math.min(width - 1.001, Math.max(0, column + dx + wider * ((2 * column) / width - 1)))
      const y = Math.min(height - 1.001, Math.max(0, row + dy + taller * ((2 * row) / height - 1)))
      const at = Math.floor(y) * width + Math.floor(x)
      const across = x - Math.floor(x)
      const upper = data[at] + (data[at + 1] - data[at]) * across
      const lower = data[at + width] + (data[at + width + 1] - data[at + width]) * across
      sum += Math.min(WORST_COST, Math.abs(upper + (lower - upper) * (y - Math.floor(y)) - base.data[pixel] - lighter))
    }
    // A narrow figure on a plain ground says little about stretch, which must then earn its place.
    return sum * (1 + 0.02 * clamp(Math.abs(wider / width - taller / height) * width - 0.5, 0, 5))
  }
}

function coarseSearch(cost: (motion: Motion) => number, { width, height }: Size): Motion {
  let best: Motion = [0, 0, 0, 0]
  let least = cost(best)
  for (const zoom of [-0.1, -0.05, 0, 0.05, 0.1]) {
    for (let cell = 0; cell < 49; cell++) {
      const [x, y] = [((cell % 7) - 3) * 0.04 * width, (Math.floor(cell / 7) - 3) * 0.04 * height]
      const motion: Motion = [x, y, zoom * width, zoom * height]
      const value = cost(motion)
      if (value < least) [best, least] = [motion, value]
    }
  }
  return best
}

function descend(cost: (motion: Motion) => number, start: Motion, firstStep: number): Motion {
  let best = start
  let least = cost(best)
  for (let step = firstStep, rounds = 0; step >= firstStep / 8 && rounds < 40; rounds++) {
    const before = least
    for (const move of MOVES) {
      for (const signed of [step, -step]) {
        const motion = best.map((value, axis) => value + move[axis] * signed) as Motion
        const value = cost(motion)
        if (value < least) [best, least] = [motion, value]
      }
    }
    if (least === before) step /= 2
  }
  return best
}
