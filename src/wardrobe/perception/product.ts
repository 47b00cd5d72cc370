/** Finds the item in a product photo, which may lie on a floor or hang on a door. */
import type { Image } from '../../engine/core/image/image'
import { maskPieces } from '../../engine/core/image/pieces'
import type { Mask } from '../ports'
import { blur, fitted, type Raster, shrink } from './raster'
import { erode, grow, maskOfPieces, maskWhere, pixelsOf, resizeMask, withoutHoles } from './regions'

export interface Product {
  raster: Raster
  /** At the raster's size. */
  mask: Mask
}

const SIDE = 224
const LEVELS = 12

/** A cut-out is taken at its word. Otherwise the item is what has the colours of the middle and not of the edges. */
export function findProduct(image: Image): Product {
  const raster = shrink(image, fitted(image, SIDE))
  const opaque = resizeMask(
    maskWhere(image, (pixel) => image.data[pixel * 4 + 3] > 200),
    raster,
  )
  const cutOut = maskWhere(raster, (pixel) => opaque.data[pixel] === 255)
  const area = cutOut.data.length
  const opaqueArea = pixelsOf(cutOut).length
  if (opaqueArea > 0 && opaqueArea < area * 0.95) return { raster, mask: cutOut }

  const { width, height } = raster
  const outward = (x: number, y: number): number =>
    Math.max(Math.abs((2 * x + 1) / width - 1), Math.abs((2 * y + 1) / height - 1))
  const centre = maskWhere(raster, (_, x, y) => outward(x, y) < 0.45)
  let item = centre
  let ground = maskWhere(raster, (_, x, y) => outward(x, y) > 0.88)
  for (let round = 0; round < 3; round++) {
    const odds = blur(oddsOfItem(raster, item, ground), 3).data
    const likely = maskWhere(raster, (pixel, x, y) => odds[pixel] > 0.35 + 0.45 * outward(x, y) ** 2)
    const pieces = maskPieces(erode(likely, 2)).filter(({ pixels }) => pixels.some((pixel) => centre.data[pixel]))
    const large = pieces.filter(({ pixels }) => pixels.length > pieces[0].pixels.length * 0.3)
    item = withoutHoles(grow(maskOfPieces(raster, large), 2), area * 0.03)
    const near = grow(item, 5)
    ground = maskWhere(raster, (pixel, x, y) => !near.data[pixel] || outward(x, y) > 0.96)
  }
  const inside = erode(item, 2)
  // A swatch, or white on white, has no edge to find.
  return { raster, mask: pixelsOf(inside).length > area * 0.02 ? inside : centre }
}

/** For each pixel, how much more its colour belongs to the item than to the ground, from 0 to 1. */
function oddsOfItem({ width, height, data }: Raster, item: Mask, ground: Mask): Raster {
  const cells = Int32Array.from({ length: width * height }, (_, pixel) =>
    [0, 1, 2].reduce((cell, channel) => cell * LEVELS + Math.floor((data[pixel * 3 + channel] * LEVELS) / 256), 0),
  )
  const [inItem, inGround] = [item, ground].map((mask) => {
    const shares = new Float32Array(LEVELS ** 3).fill(1e-5)
    const pixels = pixelsOf(mask)
    for (const pixel of pixels) shares[cells[pixel]] += 1 / pixels.length
    return shares
  })
  return { width, height, data: Float32Array.from(cells, (cell) => inItem[cell] / (inItem[cell] + inGround[cell])) }
}
