/** What DINOv2 and the clothes parser make of each square patch of part of a picture. */
import type { Image } from '../../engine/core/image/image'
import type { PixelBox } from '../../engine/core/image/pieces'
import { MOST_PATCHES, PATCH, WIDTH } from './dino-graph'
import { loadNetworks } from './networks'
import { boxFrame, clamp, type Raster, type Size, shrink, warp } from './raster'
import { run } from './runtime'
import { patchLevels } from './transformer'

/** The size is that of the grid of patches. */
export interface Patches extends Size {
  /** `WIDTH` values a patch, of unit length, so that a dot product says how alike two patches look. */
  features: Float32Array
  /** For each patch, the logits of each label in each of its four quarters. */
  logits: Float32Array
  /** The mean colour of each of those quarters. */
  cells: Raster
}

const TRAINED_GRID = 37
const MEAN = [123.675, 116.28, 103.53]
const DEVIATION = [58.395, 57.12, 57.375]
const PATCH_VALUES = 3 * PATCH * PATCH

/** `box` is in the picture's pixels. */
export async function readPatches(image: Image, box: PixelBox): Promise<Patches> {
  const { parser, classToken, positions } = await loadNetworks()
  const height = clamp(Math.floor(Math.sqrt((MOST_PATCHES * (box.bottom - box.top)) / (box.right - box.left))), 10, 60)
  const width = Math.floor(MOST_PATCHES / height)
  const size = { width: width * PATCH, height: height * PATCH }
  const seen = warp(image, boxFrame(box), size, true)
  const raster = shrink(seen, size)
  for (let at = 0; at < raster.data.length; at++) raster.data[at] = (raster.data[at] - MEAN[at % 3]) / DEVIATION[at % 3]
  const pixels = new Float32Array((MOST_PATCHES + 1) * PATCH_VALUES)
  const added = new Float32Array((MOST_PATCHES + 1) * WIDTH)
  added.set(classToken.map((value, at) => value + positions[at]))
  for (let token = 1; token <= MOST_PATCHES; token++) {
    // The tokens that the grid leaves over repeat its first patches.
    const [column, row] = [(token - 1) % width, Math.floor((token - 1) / width) % height]
    pixels.set(patchLevels(raster, column, row, PATCH), token * PATCH_VALUES)
    addPosition(added.subarray(token * WIDTH), positions, (column + 0.5) / width, (row + 0.5) / height)
  }
  const outputs = await run(parser, [
    [pixels, [MOST_PATCHES + 1, PATCH_VALUES]],
    [added, [MOST_PATCHES + 1, WIDTH]],
  ])
  const [features, logits] = outputs.map((values) => {
    const stride = values.length / (MOST_PATCHES + 1)
    return values.subarray(stride, stride * (1 + width * height))
  })
  for (let patch = 0; patch < width * height; patch++) {
    const own = features.subarray(patch * WIDTH, (patch + 1) * WIDTH)
    const length = Math.hypot(...own)
    for (let at = 0; at < WIDTH; at++) own[at] /= length
  }
  return { width, height, features, logits, cells: shrink(seen, { width: width * 2, height: height * 2 }) }
}

/** Adds the position embedding at shares `u` across and `v` down the grid, bilinearly. */
function addPosition(target: Float32Array, positions: Float32Array, u: number, v: number): void {
  const [x, y] = [u, v].map((share) => clamp(share * TRAINED_GRID - 0.5, 0, TRAINED_GRID - 1.001))
  for (let corner = 0; corner < 4; corner++) {
    const share = (corner & 1 ? x % 1 : 1 - (x % 1)) * (corner & 2 ? y % 1 : 1 - (y % 1))
    const from = (1 + (Math.floor(y) + (corner >> 1)) * TRAINED_GRID + Math.floor(x) + (corner & 1)) * WIDTH
    for (let at = 0; at < WIDTH; at++) target[at] += positions[from + at] * share
  }
}

/** How alike two patches look, from -1 to 1. */
export function similarity(first: Patches, firstPatch: number, second: Patches, secondPatch: number): number {
  const [a, b] = [first.features, second.features]
  let sum = 0
  for (let at = 0; at < WIDTH; at++) sum += a[firstPatch * WIDTH + at] * b[secondPatch * WIDTH + at]
  return sum
}
