import { type Category, displaces } from '../../shared/wardrobe/categories'
import { WardrobeError } from '../../shared/wardrobe/codes'
import { type Anatomy, anatomyOf } from '../perception/anatomy'
import { toHex, typicalColour } from '../perception/colour'
import { readItemPicture } from '../perception/item-picture'
import { loadNetworks } from '../perception/networks'
import { pixelsOf, resizeMask } from '../perception/regions'
import type { Mask, MaskMaker, PhotoMasks } from '../ports'
import { cutOf } from './cut'
import { wornIn, zoneOf } from './zones'

export const makePhotoMasks: MaskMaker = async ({ base, items, signal }) => {
  await loadNetworks(signal)
  const anatomy = await anatomyOf(base)
  if (!anatomy) {
    const fix = 'Use a photo that shows a person upright, from the head to the waist at least.'
    throw new WardrobeError('OUTFIT_RENDER_MODE_UNSAFE', 'No person was found in the photo.', fix)
  }
  const regions: Mask[] = []
  for (const { item, images } of items) {
    const cut = cutOf(item, await readItemPicture(images[0], item.category))
    regions.push(resizeMask(zoneOf(anatomy, item.category, cut), base))
  }
  const isKept = (category: Category): boolean => !items.some(({ item }) => displaces(item.category, category))
  return { regions, inherited: wornNow(anatomy).filter(({ category }) => isKept(category)) }
}

function wornNow(anatomy: Anatomy): PhotoMasks['inherited'] {
  return (['top', 'bottom', 'footwear', 'hat', 'bag'] satisfies Category[]).flatMap((category) => {
    const pixels = pixelsOf(wornIn(anatomy, category))
    if (pixels.length < (anatomy.torso * 0.17) ** 2) return []
    const colour = toHex(typicalColour(anatomy.raster, pixels))
    return { category, description: `the ${category} in the photo, mostly ${colour}` }
  })
}
