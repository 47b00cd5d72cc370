/** Lays a pattern's panels out on one sheet, for its drawing and its UVs. The sheet's y runs down. */
import { type Pattern, panelBounds, type Vec2 } from './pattern'

const GAP = 0.05

export interface Layout {
  width: number
  height: number
  /** A panel's point (x, y) is at (offset x + x, offset y - y). */
  offsets: Vec2[]
}

/** Rows of panels in their own order, on the sheet that is nearest to square. */
export function layOut({ panels }: Pattern): Layout {
  const bounds = panels.map((panel) => (panel.edges.length > 0 ? panelBounds(panel) : { min: [0, 0], max: [0, 0] }))
  const inRows = (most: number): Layout => {
    const sheet: Layout = { width: GAP, height: GAP, offsets: [] }
    let [x, y] = [GAP, GAP]
    for (const { min, max } of bounds) {
      if (x > GAP && x + max[0] - min[0] > most) [x, y] = [GAP, sheet.height]
      sheet.offsets.push([x - min[0], y + max[1]])
      x += max[0] - min[0] + GAP
      sheet.width = Math.max(sheet.width, x)
      sheet.height = Math.max(sheet.height, y + max[1] - min[1] + GAP)
    }
    return sheet
  }
  const side = ({ width, height }: Layout): number => Math.max(width, height)
  const area = bounds.reduce((sum, { min, max }) => sum + (max[0] - min[0] + GAP) * (max[1] - min[1] + GAP), 0)
  return [1, 1.1, 1.2, 1.35, 1.5]
    .map((slack) => inRows(Math.sqrt(area) * slack))
    .reduce((best, sheet) => (side(sheet) < side(best) ? sheet : best))
}
