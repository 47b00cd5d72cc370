import type { Product } from '../perception/product'
import { brightness, quantile } from '../perception/raster'
import { grow, maskWhere, type Piece, piecesOf, pixelsOf } from '../perception/regions'
import type { Mask } from '../ports'

const INK_LEVELS = 55
const LEAST_STROKES = 5

/** Whether a level row of strokes, much lighter or darker than the cloth, runs across the garment. */
export function hasLettering({ raster, mask }: Product): boolean {
  const pixels = pixelsOf(mask)
  const cloth = quantile(
    pixels.map((pixel) => brightness(raster, pixel)),
    0.5,
  )
  const side = Math.sqrt(pixels.length)
  return [1, -1].some((sign) => {
    const ink = maskWhere(mask, (pixel) => mask.data[pixel] && (brightness(raster, pixel) - cloth) * sign > INK_LEVELS)
    const words = grow(ink, Math.max(1.5, side * 0.02))
    return piecesOf(words).some((piece) => {
      const [wide, tall] = [piece.right - piece.left, piece.bottom - piece.top]
      return wide > side * 0.2 && wide > tall * 1.8 && strokesAcross(piece, ink) >= LEAST_STROKES
    })
  })
}

/** The most separate runs of ink in any one row. */
function strokesAcross({ pixels }: Piece, { width, height, data }: Mask): number {
  const runs = new Uint16Array(height)
  for (const pixel of pixels) if (data[pixel] && !data[pixel - 1]) runs[Math.floor(pixel / width)]++
  return Math.max(...runs)
}
