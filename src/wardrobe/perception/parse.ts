/** Names each pixel of a picture as skin, hair, a kind of clothing or background. */
import type { Image } from '../../engine/core/image/image'
import type { PixelBox } from '../../engine/core/image/pieces'
import type { Mask } from '../ports'
import { type Patches, readPatches, similarity } from './patches'
import type { Raster } from './raster'
import { maskWhere, resizeMask } from './regions'

/** In the order that `scripts/photo_models/examples.py` lists them. */
export const LABELS = [
  'background',
  'hair',
  'skin',
  'top',
  'outerwear',
  'dress',
  'trousers',
  'skirt',
  'footwear',
  'socks',
  'belt',
  'hat',
  'bag',
  'eyewear',
  'accessory',
] as const
export type Label = (typeof LABELS)[number]
export const UPPER: Label[] = ['top', 'outerwear', 'dress']
export const LOWER: Label[] = ['trousers', 'skirt']
export const CLOTHES: Label[] = [...UPPER, ...LOWER]

export interface Parse {
  raster: Raster
  /** The part of the raster that was looked at. The rest is background. */
  box: PixelBox
  patches: Patches
  /** An index into `LABELS` for each pixel of the raster. */
  labels: Uint8Array
}

const FAMILIES = [UPPER, LOWER].map((family) => family.map((label) => LABELS.indexOf(label)))
/** Two colours this many levels apart seldom belong to one thing. */
const COLOUR_SPREAD = 22

/** `raster` is a small copy of `image`, and `box` lies on it. */
export async function parsePicture(image: Image, raster: Raster, box: PixelBox): Promise<Parse> {
  const [across, down] = [image.width / raster.width, image.height / raster.height]
  const whole = { left: box.left * across, right: box.right * across, top: box.top * down, bottom: box.bottom * down }
  const patches = await readPatches(image, whole)
  return { raster, box, patches, labels: labelPixels(raster, box, patches.cells, chancesOf(patches)) }
}

/** Each label's chance in each quarter of a patch, row by row. */
function chancesOf({ width, height, logits }: Patches): Float32Array[] {
  return Array.from({ length: width * height * 4 }, (_, cell) => {
    const [x, y] = [cell % (width * 2), Math.floor(cell / (width * 2))]
    const from = (((y >> 1) * width + (x >> 1)) * 4 + (y & 1) * 2 + (x & 1)) * LABELS.length
    const odds = logits.slice(from, from + LABELS.length).map(Math.exp)
    // A patch that is surely an upper garment may be in doubt which, so the likeliest of a family gets all its odds.
    for (const family of FAMILIES) {
      const [best, ...others] = family.toSorted((a, b) => odds[b] - odds[a])
      for (const other of others) [odds[best], odds[other]] = [odds[best] + odds[other], 0]
    }
    const total = odds.reduce((sum, value) => sum + value)
    return odds.map((value) => value / total)
  })
}

/** Joint bilateral upsampling (Kopf et al., 2007): a pixel follows the nearby cells that have its colour. */
function labelPixels({ width, data }: Raster, box: PixelBox, cells: Raster, chances: Float32Array[]): Uint8Array {
  const labels = new Uint8Array(data.length / 3)
  const votes = new Float32Array(LABELS.length)
  const likely = chances.map((cell) => [...cell.keys()].filter((label) => cell[label] > 0.08))
  // Most cells agree with all those round them, and their pixels need no vote.
  const only = (cell: number): number => (likely[cell]?.length === 1 ? likely[cell][0] : LABELS.length)
  const certain = likely.map((_, cell) =>
    [0, 1, cells.width, cells.width + 1].every((step) => only(cell + step) === only(cell)) ? only(cell) : LABELS.length,
  )
  for (let y = box.top; y < box.bottom; y++) {
    const v = ((y + 0.5 - box.top) * cells.height) / (box.bottom - box.top) - 0.5
    for (let x = box.left; x < box.right; x++) {
      const u = ((x + 0.5 - box.left) * cells.width) / (box.right - box.left) - 0.5
      const sure = certain[Math.max(0, Math.floor(v)) * cells.width + Math.max(0, Math.floor(u))]
      labels[y * width + x] = sure
      if (sure < LABELS.length) continue
      const at = (y * width + x) * 3
      votes.fill(0)
      for (let row = Math.max(0, Math.ceil(v - 2)); row < Math.min(cells.height, v + 2); row++) {
        for (let column = Math.max(0, Math.ceil(u - 2)); column < Math.min(cells.width, u + 2); column++) {
          const cell = row * cells.width + column
          let apart = 0
          for (let channel = 0; channel < 3; channel++)
            apart += (data[at + channel] - cells.data[cell * 3 + channel]) ** 2
          const weight = ((2 - Math.abs(row - v)) * (2 - Math.abs(column - u))) / (1 + apart / COLOUR_SPREAD ** 2)
          for (const label of likely[cell]) votes[label] += weight * chances[cell][label]
        }
      }
      let best = 0
      for (let label = 1; label < votes.length; label++) if (votes[label] > votes[best]) best = label
      labels[y * width + x] = best
    }
  }
  return labels
}

export function labelled({ raster, labels }: Pick<Parse, 'raster' | 'labels'>, wanted: readonly Label[]): Mask {
  const values = LABELS.map((label) => (wanted.includes(label) ? 255 : 0))
  const data = new Uint8Array(labels.length)
  for (let pixel = 0; pixel < data.length; pixel++) data[pixel] = values[labels[pixel]]
  return { width: raster.width, height: raster.height, data }
}

/** The patches that the mask covers to at least that share. */
export function patchesIn({ box, patches }: Parse, mask: Mask, leastShare: number): number[] {
  const size = { width: box.right - box.left, height: box.bottom - box.top }
  const inBox = maskWhere(size, (_, x, y) => mask.data[(y + box.top) * mask.width + x + box.left])
  const { data } = resizeMask(inBox, patches)
  return [...data.keys()].filter((patch) => data[patch] >= leastShare * 255)
}

/** For each pixel, how alike its patch looks in two parses of one box, from -1 to 1. Outside the box it is 1. */
export function likenessByPixel({ raster, box, patches }: Parse, other: Parse): Float32Array {
  const byPatch = Float32Array.from({ length: patches.width * patches.height }, (_, patch) =>
    similarity(patches, patch, other.patches, patch),
  )
  const likeness = new Float32Array(raster.width * raster.height).fill(1)
  for (let y = box.top; y < box.bottom; y++) {
    const row = Math.floor(((y - box.top) * patches.height) / (box.bottom - box.top))
    for (let x = box.left; x < box.right; x++) {
      const column = Math.floor(((x - box.left) * patches.width) / (box.right - box.left))
      likeness[y * raster.width + x] = byPatch[row * patches.width + column]
    }
  }
  return likeness
}
