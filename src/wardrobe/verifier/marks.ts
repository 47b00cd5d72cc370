import { maskPieces } from '../../engine/core/image/pieces'
import { grow, maskOfPieces } from '../perception/regions'
import type { ItemInput, Mask, NamedItem } from '../ports'
import { blemished, blocking, type ItemFinding, percent, unfaithful } from './faults'

/** Shares of a garment: less is a fold or a highlight, and more is past mending. */
const SMALLEST_MARK = 0.006
const LARGEST_MARK = 0.08

/** Judges the places on a garment of `area` pixels that its item does not account for. */
export function judgeMarks(foreign: Mask, area: number, { item }: ItemInput<NamedItem>): ItemFinding {
  const marks = maskPieces(grow(foreign, 2))
    .map((piece) => ({ ...piece, pixels: piece.pixels.filter((pixel) => foreign.data[pixel]) }))
    .filter((piece) => piece.pixels.length >= Math.max(8, area * SMALLEST_MARK))
  if (marks.length === 0) return {}
  const share = marks.reduce((sum, mark) => sum + mark.pixels.length, 0) / area
  if (share > LARGEST_MARK || marks.length > 2) {
    return unfaithful(item.category, `${percent(share)} of ${item.name} shows something that the item does not have.`)
  }
  if (marks.some(({ left, top, right, bottom }) => right - left > 3 * (bottom - top))) {
    const evidence = `A line of text or a stripe was added across ${item.name}.`
    return { fault: blocking('UNAPPROVED_ITEM', 'OUTFIT-R007', item.category, evidence) }
  }
  return blemished(item.category, item.name, grow(maskOfPieces(foreign, marks), 4))
}
