/** Whether what the person now wears is the item in the product picture. */
import { viewsOf } from '../../intake/framing'
import { isGarment } from '../../perception/item-picture'
import { type Parse, patchesIn } from '../../perception/parse'
import { similarity } from '../../perception/patches'
import { areaOf, intersect, subtract } from '../../perception/regions'
import { agreement, readTraits } from '../../perception/traits'
import type { Mask } from '../../ports'
import { type ItemFinding, unfaithful } from '../faults'
import type { Edit, EditedItem } from './edit'
import { cutFault, leftCuffSize, leftoverSize } from './fit'
import { mismatch } from './look'
import { judgedTraits, styleFault } from './style'

/** Sizes are the side of a square of the same area, in torso lengths. */
const LEAST_SIZE = { garment: 0.3, accessory: 0.05 }
const LARGEST_LEFTOVER = { anywhere: 0.15, cuff: 0.06 }
const LEAST_CHANGE = 0.15
const LEAST_LIKENESS = 0.35

/** The checks stop at the first fault. Each is added to `checked` as it is made. */
export async function judgeItem(edit: Edit, edited: EditedItem, checked: string[]): Promise<ItemFinding> {
  const { name, category } = edited.input.item
  const fault = await itemFault(edit, edited, (what) => checked.push(`${name}: ${what}`))
  if (fault) return unfaithful(category, `${name} ${fault}.`)
  checked.push(`${name}: leftovers of what it replaces`)
  const isLeft =
    leftoverSize(edit, edited) > LARGEST_LEFTOVER.anywhere || leftCuffSize(edit, edited) > LARGEST_LEFTOVER.cuff
  return isLeft ? unfaithful(category, 'Part of the old clothing still shows.') : {}
}

async function itemFault(edit: Edit, edited: EditedItem, note: (what: string) => void): Promise<string | undefined> {
  const { before, after, changed } = edit
  const { input, pictures, worn, isUnderJacket } = edited
  const { category } = input.item
  const area = areaOf(worn)
  const leastSize = isGarment(category) && !isUnderJacket ? LEAST_SIZE.garment : LEAST_SIZE.accessory
  note('that it was put on')
  if (area < (before.torso * leastSize) ** 2 || areaOf(intersect(worn, changed)) < area * LEAST_CHANGE) {
    return 'was not put on: too little changed there'
  }
  const drawn = subtract(worn, edit.kept)
  const shown = { raster: after.raster, mask: areaOf(drawn) > area / 2 ? drawn : worn }
  // A strip of a top between a jacket's edges shows its colour and no more.
  const traits = isGarment(category) && !isUnderJacket ? await readTraits(edit.aligned, worn) : undefined
  const showsFront = viewsOf(before.person).some((view) => view === 'front' || view === 'three_quarter')
  note(traits ? 'its colours and pattern against its picture' : 'its colours against its picture')
  const mismatches = pictures.map((picture) =>
    mismatch(
      shown,
      picture,
      traits && picture.traits && { sameName: agreement(traits, picture.traits, 'colour'), showsFront },
    ),
  )
  if (mismatches.every(Boolean)) return mismatches[0]
  if (!traits) return undefined
  const own = pictures.flatMap((picture) => picture.traits ?? [])
  const judged = own.map((one) => judgedTraits(category, one, showsFront))
  note(
    ['whether it is smeared', ...judged[0].map((trait) => (trait === 'neckline' ? 'its neckline' : 'its kind'))].join(
      ', ',
    ),
  )
  const styles = own.map((one, index) => styleFault(judged[index], traits, one))
  if (styles.every(Boolean)) return styles[0]
  note('its length and likeness')
  const isUnlike = pictures.every((picture) => likeness(after, shown.mask, picture, picture.mask) < LEAST_LIKENESS)
  return cutFault(edit, edited) ?? (isUnlike ? 'does not look like the item' : undefined)
}

/** The mean, over the first's patches, of how alike each is to its best match among the second's. */
function likeness(first: Parse, firstMask: Mask, second: Parse, secondMask: Mask): number {
  const others = patchesIn(second, secondMask, 0.3)
  const best = patchesIn(first, firstMask, 0.7).map((patch) =>
    Math.max(0, ...others.map((other) => similarity(first.patches, patch, second.patches, other))),
  )
  return best.reduce((sum, value) => sum + value, 0) / Math.max(1, best.length)
}
