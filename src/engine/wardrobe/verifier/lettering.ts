import type { Product } from '../perception/product'
import { brightness, quantile } from '../perception/raster'
import { grow, maskWhere, type Piece, piecesOf, pixelsOf } from '../perception/regions'
import type { Mask } from '../ports'

/** Levels above or below the cloth. A print may pass for faint lettering, so each strength is compared on its own. */
const INK_LEVELS = [55, 85, 115, -55, -85, -115]
const LEAST_STROKES = 5

export function hasAddedLettering(worn: Product, products: Product[]): boolean {
  return INK_LEVELS.some((ink) => hasLettering(worn, ink) && !products.some((product) => hasLettering(product, ink)))
}

/** Whether a level row of strokes, that much lighter or darker than the cloth, runs across the garment. */
function hasLettering({ raster, mask }: Product, levels: number): boolean {
  const pixels = pixelsOf(mask)
  const cloth = quantile(
    pixels.map((pixel) => brightness(raster, pixel)),
    0.5,
  )
  const side = Math.sqrt(pixels.length)
  const ink = maskWhere(mask, (pixel) => mask.data[pixel] && (brightness(raster, pixel) - cloth) / levels > 1)
  const words = grow(ink, Math.max(1.5, side * 0.02))
  return piecesOf(words).some((piece) => {
    const [wide, tall] = [piece.right - piece.left, piece.bottom - piece.top]
    return wide > side * 0.2 && wide > tall * 1.8 && strokesAcross(piece, ink) >= LEAST_STROKES
  })
}

/** The most separate runs of ink in any one row. */
function strokesAcross({ pixels }: Piece, { width, height, data }: Mask): number {
  const runs = new Uint16Array(height)
  for (const pixel of pixels) if (data[pixel] && !data[pixel - 1]) runs[Math.floor(pixel / width)]++
  return Math.max(...runs)
}
