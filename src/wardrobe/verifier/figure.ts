import { boxAround, maskPieces, type PixelBox } from '../../engine/core/image/pieces'
import type { Raster } from '../perception/raster'
import { maskWhere } from '../perception/regions'
import type { Mask } from '../ports'

/** Where the person is in the base, at the comparison's size. It names what has changed and sets the scale. */
export interface PersonOutline {
  body: Mask
  bounds: PixelBox
  /** From the hairline to the chin. */
  face: PixelBox
}

/** A render's backdrop changes only from top to bottom, so the figure is what differs from its row's edge. */
export function figureOfRender(base: Raster): PersonOutline {
  const { width, data } = base
  const body = maskWhere(base, (pixel, _, y) => {
    const [at, edge] = [pixel * 3, y * width * 3]
    const apart = (channel: number): number => Math.abs(data[at + channel] - data[edge + channel])
    return Math.max(apart(0), apart(1), apart(2)) > 14
  })
  const bounds = boxAround(maskPieces(body).filter((piece) => piece.pixels.length > 20))
  const headHeight = (bounds.bottom - bounds.top) / 7.5
  const head = maskWhere(base, (pixel, _, y) => y < bounds.top + headHeight * 0.8 && body.data[pixel])
  const { left, right } = boxAround(maskPieces(head).slice(0, 1))
  return { body, bounds, face: { left, right, top: bounds.top + headHeight * 0.25, bottom: bounds.top + headHeight } }
}
