/**
 * All four views look along the ground, so they share their rows: each mesh is sliced once at every row's height,
 * and each slice is marked in the four views. Rows and columns are point samples, which favours no triangle size.
 */
import type { Mesh } from '../../../shared/model'
import { lesserWhole } from '../geometry/branchless'
import { boundsOf } from '../geometry/mesh'

const ROWS = 320
const WORDS = 32
const COLUMNS = WORDS * 32
const VIEWS = 4
const VIEW_WORDS = ROWS * WORDS

interface Grid {
  centreX: number
  centreY: number
  bottom: number
  columnsPerUnit: number
  rowsPerUnit: number
}

/** The lowest overlap of two meshes' outlines over the front, side and two three-quarter views, from 0 to 1. */
export function silhouetteIou(before: Mesh, after: Mesh): number {
  if (before.indices.length === 0 || after.indices.length === 0) {
    return before.indices.length === after.indices.length ? 1 : 0
  }
  const grid = gridAround(before, after)
  const first = outlines(before, grid)
  const second = outlines(after, grid)
  let lowest = 1
  for (let view = 0; view < VIEWS; view++) {
    let both = 0
    let either = 0
    for (let word = view * VIEW_WORDS; word < (view + 1) * VIEW_WORDS; word++) {
      both += countBits(first[word] & second[word])
      either += countBits(first[word] | second[word])
    }
    if (either > 0) lowest = Math.min(lowest, both / either)
  }
  return lowest
}

function gridAround(...meshes: Mesh[]): Grid {
  const corners = meshes.map((mesh) => boundsOf(mesh.positions)).flatMap(({ min, max }) => [...min, ...max])
  const { min, max } = boundsOf(Float32Array.from(corners))
  return {
    centreX: (min[0] + max[0]) / 2,
    centreY: (min[1] + max[1]) / 2,
    bottom: min[2],
    columnsPerUnit: (COLUMNS - 2) / (Math.hypot(max[0] - min[0], max[1] - min[1]) || 1),
    rowsPerUnit: ROWS / (max[2] - min[2] || 1),
  }
}

/** Positions in columns from the grid's middle, and in rows such that row `n` is sampled at height `n`. */
function toGrid(positions: Float32Array, grid: Grid): Float32Array {
  const points = new Float32Array(positions.length)
  for (let i = 0; i < positions.length; i += 3) {
    points[i] = (positions[i] - grid.centreX) * grid.columnsPerUnit
    points[i + 1] = (positions[i + 1] - grid.centreY) * grid.columnsPerUnit
    points[i + 2] = (positions[i + 2] - grid.bottom) * grid.rowsPerUnit - 0.5
  }
  return points
}

/** Rasterises a mesh's silhouettes, with one bit for each sample, ordered by view, row and column. */
function outlines({ positions, indices }: Mesh, grid: Grid): Int32Array {
  const points = toGrid(positions, grid)
  const bits = new Int32Array(VIEWS * VIEW_WORDS)
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = indices[corner] * 3
    const b = indices[corner + 1] * 3
    const c = indices[corner + 2] * 3
    const low = points[a + 2] <= points[b + 2] ? a : b
    const high = a + b - low
    if (points[c + 2] < points[low + 2]) sliceFace(bits, points, c, low, high)
    else if (points[c + 2] < points[high + 2]) sliceFace(bits, points, low, c, high)
    else sliceFace(bits, points, low, high, c)
  }
  return bits
}

function sliceFace(bits: Int32Array, points: Float32Array, low: number, middle: number, high: number): void {
  for (let row = Math.ceil(points[low + 2]) | 0; row < points[high + 2]; row++) {
    const from = row < points[middle + 2] ? low : middle
    const to = from === low ? middle : high
    const long = (row - points[low + 2]) / (points[high + 2] - points[low + 2])
    const short = (row - points[from + 2]) / (points[to + 2] - points[from + 2])
    const x0 = points[low] + long * (points[high] - points[low])
    const y0 = points[low + 1] + long * (points[high + 1] - points[low + 1])
    const x1 = points[from] + short * (points[to] - points[from])
    const y1 = points[from + 1] + short * (points[to + 1] - points[from + 1])
    const word = row * WORDS
    markSpan(bits, word, column(x0), column(x1))
    markSpan(bits, word + VIEW_WORDS, column(y0), column(y1))
    markSpan(bits, word + 2 * VIEW_WORDS, column((x0 + y0) * Math.SQRT1_2), column((x1 + y1) * Math.SQRT1_2))
    markSpan(bits, word + 3 * VIEW_WORDS, column((x0 - y0) * Math.SQRT1_2), column((x1 - y1) * Math.SQRT1_2))
  }
}

const column = (offset: number): number => (offset + COLUMNS / 2 + 0.5) | 0

/** Sets the bits of a span. Most spans of a dense mesh are empty or lie within one word, and those take no branch. */
function markSpan(bits: Int32Array, rowStart: number, a: number, b: number): void {
  const start = lesserWhole(a, b)
  const end = a + b - start
  let fromStart = -1 << (start & 31)
  for (let word = start >> 5; word < end >> 5; word++, fromStart = -1) bits[rowStart + word] |= fromStart
  bits[rowStart + (end >> 5)] |= fromStart & ~(-1 << (end & 31))
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555)
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24
}
