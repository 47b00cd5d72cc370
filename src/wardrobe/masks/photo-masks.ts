import { type Category, displaces } from '../../shared/wardrobe/categories'
import { WardrobeError } from '../../shared/wardrobe/codes'
import { anatomyOf } from '../perception/anatomy'
import { toHex, typicalColour } from '../perception/colour'
import { blur, type Size } from '../perception/raster'
import { pixelsOf, resizeMask, shareIn } from '../perception/regions'
import type { Mask, MaskMaker, PhotoMasks } from '../ports'
import { cutOf } from './cut'
import { regionOf, type Zones, zonesOf } from './zones'

export const makePhotoMasks: MaskMaker = async ({ base, items }) => {
  const anatomy = await anatomyOf(base)
  if (!anatomy) {
    const fix = 'Replace it with a full-length photo of one person standing.'
    throw new WardrobeError(
      'OUTFIT_RENDER_MODE_UNSAFE',
      'No person was found in the reference, so it has no mask.',
      fix,
    )
  }
  const zones = zonesOf(anatomy)
  return {
    regions: items.map((item) => feathered(regionOf(zones, item.category, cutOf(item)), base)),
    inherited: wornNow(zones).filter(({ category }) => !items.some((item) => displaces(item.category, category))),
  }
}

/** At the photo's size, fading out over its last pixels so that it never reaches past the region. */
function feathered(region: Mask, size: Size): Mask {
  const { data } = resizeMask(region, size)
  const soft = blur({ ...size, data: Float32Array.from(data) }, Math.max(1, Math.round(size.width / region.width))).data
  const faded = data.map((value, pixel) => Math.min(value, Math.max(0, Math.round(soft[pixel] * 2 - 255))))
  return { width: size.width, height: size.height, data: faded }
}

function wornNow(zones: Zones): PhotoMasks['inherited'] {
  const bare = { sleeves: 0, legs: 0, isSkirt: false, isBoot: false }
  return (['top', 'bottom', 'footwear', 'bag'] satisfies Category[]).flatMap((category) => {
    const region = category === 'bag' ? zones.load : regionOf(zones, category, bare)
    const pixels = pixelsOf(region).filter((pixel) => zones.outline.data[pixel])
    if (pixels.length === 0 || shareIn(zones.skin, pixels) > 0.5) return []
    const colour = toHex(typicalColour(zones.raster, pixels))
    return { category, description: `the ${category} in the photo, mostly ${colour}` }
  })
}
