/** Whether what the person now wears is the item in the product picture. */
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
import { styleFault } from './style'

/** Sizes are the side of a square of the same area, in torso lengths. */
const LEAST_SIZE = { garment: 0.3, accessory: 0.05 }
const LARGEST_LEFTOVER = { anywhere: 0.15, cuff: 0.06 }
const LEAST_CHANGE = 0.15
const LEAST_LIKENESS = 0.35

export async function judgeItem(edit: Edit, edited: EditedItem): Promise<ItemFinding> {
  const { name, category } = edited.input.item
  const fault = await itemFault(edit, edited)
  if (fault) return unfaithful(category, `${name} ${fault}.`)
  const isLeft =
    leftoverSize(edit, edited) > LARGEST_LEFTOVER.anywhere || leftCuffSize(edit, edited) > LARGEST_LEFTOVER.cuff
  return isLeft ? unfaithful(category, 'Part of the old clothing still shows.') : {}
}

async function itemFault(edit: Edit, edited: EditedItem): Promise<string | undefined> {
  const { before, after, changed } = edit
  const { input, pictures, worn } = edited
  const kind = isGarment(input.item.category) ? 'garment' : 'accessory'
  const area = areaOf(worn)
  if (area < (before.torso * LEAST_SIZE[kind]) ** 2 || areaOf(intersect(worn, changed)) < area * LEAST_CHANGE) {
    return 'was not put on: too little changed there'
  }
  const drawn = subtract(worn, edit.kept)
  const shown = { raster: after.raster, mask: areaOf(drawn) > area / 2 ? drawn : worn }
  const traits = kind === 'garment' ? await readTraits(edit.aligned, worn) : undefined
  const mismatches = pictures.map((picture) =>
    mismatch(shown, picture, traits && picture.traits && agreement(traits, picture.traits, 'colour')),
  )
  if (mismatches.every(Boolean)) return mismatches[0]
  if (!traits) return undefined
  const isUnlike = pictures.every((picture) => likeness(after, shown.mask, picture, picture.mask) < LEAST_LIKENESS)
  const styles = pictures.map((picture) => picture.traits && styleFault(input.item.category, traits, picture.traits))
  if (styles.every(Boolean)) return styles[0]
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
