import { WIDTH } from './dino-graph'
import type { ItemPicture } from './item-picture'
import { patchesIn } from './parse'
import { parserWeights } from './patches'

/**
 * Roughly, the chances that the garment has no sleeves, short ones and long ones. They are a linear function of the
 * patches along its sides, in its upper and its lower half.
 */
export async function sleeveChances(picture: ItemPicture): Promise<number[]> {
  const { width, features } = picture.patches
  const garment = new Set(patchesIn(picture, picture.mask, 0.4))
  const isInner = (patch: number): boolean =>
    (patch + 1) % width > 1 && garment.has(patch - 1) && garment.has(patch + 1)
  const edge = [...garment].filter((patch) => !isInner(patch))
  const rows = edge.map((patch) => Math.floor(patch / width))
  const middle = (Math.min(...rows) + Math.max(...rows)) / 2
  const halves = [true, false].flatMap((isUpper) => {
    const half = edge.filter((_, index) => rows[index] < middle === isUpper)
    const sum = Array.from({ length: WIDTH }, (_, at) =>
      half.reduce((total, patch) => total + features[patch * WIDTH + at], 0),
    )
    const length = Math.hypot(...sum) || 1
    return sum.map((value) => value / length)
  })
  const inputs = [...halves, 1]
  const weights = (await parserWeights())('parser.sleeves')
  return [0, 1, 2].map((row) =>
    inputs.reduce((total, value, at) => total + value * weights[row * inputs.length + at], 0),
  )
}
