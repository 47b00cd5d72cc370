import { maskPieces, type Piece } from '../../engine/core/image/pieces'
import type { Product } from '../perception/product'
import { brightness, quantile } from '../perception/raster'
import { grow, maskWhere, pixelsOf } from '../perception/regions'
import type { Mask } from '../ports'

/** Levels above or below the cloth. A print may pass for faint lettering, so each strength is compared on its own. */
const INK_LEVELS = [55, 85, 115, -55, -85, -115]
const LEAST_STROKES = 5
const LEAST_STROKES_TOUCHING = 6

export function hasAddedLettering(worn: Product, products: Product[]): boolean {
  return INK_LEVELS.some((ink) => {
    const seen = letteringOf(worn, ink)
    const own = seen.length > 0 ? products.flatMap((product) => letteringOf(product, ink)) : []
    return seen.some((kind) => !own.includes(kind))
  })
}

/** The level rows of strokes, that much lighter or darker than the cloth: by themselves, or touching a zip or button. */
function letteringOf({ raster, mask }: Product, levels: number): ('alone' | 'touching')[] {
  const pixels = pixelsOf(mask)
  const cloth = quantile(
    pixels.map((pixel) => brightness(raster, pixel)),
    0.5,
  )
  const side = Math.sqrt(pixels.length)
  const ink = maskWhere(mask, (pixel) => mask.data[pixel] && (brightness(raster, pixel) - cloth) / levels > 1)
  const words = grow(ink, Math.max(1.5, side * 0.02))
  return maskPieces(words).flatMap((piece) => {
    const [wide, tall] = [piece.right - piece.left, piece.bottom - piece.top]
    if (wide <= side * 0.2) return []
    const runs = strokesByRow(piece, ink)
    const most = Math.max(...runs)
    if (most >= LEAST_STROKES && wide > tall * 1.8) return 'alone'
    return most >= LEAST_STROKES_TOUCHING && wide > runs.filter((count) => count > most / 2).length * 3
      ? 'touching'
      : []
  })
}

/** The separate runs of ink in each row. */
function strokesByRow({ pixels }: Piece, { width, height, data }: Mask): Uint16Array {
  const runs = new Uint16Array(height)
  for (const pixel of pixels) if (data[pixel] && !data[pixel - 1]) runs[Math.floor(pixel / width)]++
  return runs
}
