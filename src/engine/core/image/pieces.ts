export interface PixelBox {
  left: number
  top: number
  /** One past the last column and row. */
  right: number
  bottom: number
}

/** A connected piece of a mask. */
export interface PixelIsland extends PixelBox {
  pixels: number[]
}

/** A mask's connected pieces, the largest first. A pixel is in the mask when its value is not 0. */
export function maskPieces(
  { width, height, data }: { width: number; height: number; data: Uint8Array },
  { joinsCorners = true } = {},
): PixelIsland[] {
  const waiting = data.slice()
  const pieces: PixelIsland[] = []
  for (let seed = 0; seed < data.length; seed++) {
    if (!waiting[seed]) continue
    waiting[seed] = 0
    const piece = { pixels: [seed], left: width, top: height, right: 0, bottom: 0 }
    for (const pixel of piece.pixels) {
      const x = pixel % width
      const y = (pixel - x) / width
      piece.left = Math.min(piece.left, x)
      piece.top = Math.min(piece.top, y)
      piece.right = Math.max(piece.right, x + 1)
      piece.bottom = Math.max(piece.bottom, y + 1)
      for (let row = Math.max(0, y - 1); row <= Math.min(height - 1, y + 1); row++) {
        for (let column = Math.max(0, x - 1); column <= Math.min(width - 1, x + 1); column++) {
          if (!joinsCorners && row !== y && column !== x) continue
          if (waiting[row * width + column]) piece.pixels.push(row * width + column)
          waiting[row * width + column] = 0
        }
      }
    }
    pieces.push(piece)
  }
  return pieces.sort((a, b) => b.pixels.length - a.pixels.length)
}

export function boxAround(boxes: PixelBox[]): PixelBox {
  return boxes.reduce(
    (all, box) => ({
      left: Math.min(all.left, box.left),
      top: Math.min(all.top, box.top),
      right: Math.max(all.right, box.right),
      bottom: Math.max(all.bottom, box.bottom),
    }),
    boxes[0] ?? { left: 0, top: 0, right: 0, bottom: 0 },
  )
}
