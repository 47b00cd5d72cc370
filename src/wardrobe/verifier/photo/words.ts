/** Finds lettering that a result has, and that the item or the photo lacks. */
import { letteringOdds } from '../../perception/lettering'
import type { Parse } from '../../perception/parse'
import { grow, intersect, subtract } from '../../perception/regions'
import type { Mask } from '../../ports'
import { blocking, type ItemFinding } from '../faults'
import type { Edit } from './edit'

/** In log odds: of a word in the result, and its lead over the picture that it should have come from. */
const LEAST_ODDS = 1
const LEAST_LEAD = 2.5
/** In torso lengths. A watermark further from the person is dropped with the paste. */
const REACH = 0.3

export async function judgeLettering({ before, after, changed, items }: Edit): Promise<ItemFinding[]> {
  const isNew = async (area: Mask, sources: [Parse, Mask][]): Promise<boolean> => {
    const seen = await letteringOdds(after, area)
    const own = await Promise.all(sources.map((source) => letteringOdds(...source)))
    return seen > LEAST_ODDS && own.every((odds) => odds < seen - LEAST_LEAD)
  }
  const findings: ItemFinding[] = []
  for (const { input, pictures, worn } of items) {
    const { name, category } = input.item
    const own = pictures.map((picture): [Parse, Mask] => [picture, picture.mask])
    if (!(await isNew(intersect(worn, changed), own))) continue
    const evidence = `${name} has lettering that the item does not have.`
    findings.push({ fault: blocking('UNAPPROVED_ITEM', 'OUTFIT-R007', category, evidence) })
  }
  const near = intersect(grow(after.outline, before.torso * REACH), grow(changed, 2))
  const beside = subtract(near, ...items.map(({ worn }) => grow(worn, 2)))
  if (await isNew(beside, [[before, beside]]))
    findings.push({ fault: blocking('COLLAGE_OR_EXTRA_VIEW', 'OUTFIT-R010', 'overlay', 'A line of text was added.') })
  return findings
}
