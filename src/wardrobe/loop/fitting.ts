/** What one view's edit needs: the clean base, each item's pictures and region, and the editor. */

import type { Image } from '../../engine/core/image/image'
import { WardrobeError } from '../../shared/wardrobe/codes'
import type { Profile, View, WardrobeItem } from '../../shared/wardrobe/records'
import type { Stroke } from '../../shared/wardrobe/requests'
import { loadPicture } from '../pictures'
import { brushRegions, isEmpty, overlapOf, unionOf } from '../pixels'
import type { Editor, ItemInput, Mask, PhotoMasks } from '../ports'
import { identityOf, loadReference, referenceIdOf } from '../references'
import type { Session } from '../session'
import type { Store } from '../store/store'
import { approvedItems } from '../style/choose'

export interface FittedView {
  base: Image
  items: ItemInput[]
  inherited: PhotoMasks['inherited']
  isBrushed?: boolean
  /** A character's own editor. */
  editor?: Editor
}

export interface Fitter {
  /** `earlier` is the mask of an earlier attempt at this view, with the user's corrections in it. */
  fit(view: View, corrections?: { strokes?: Stroke[]; earlier?: Mask }): Promise<FittedView>
  /** Garments that pass through each other, a sentence for each pair. */
  clashes: string[]
}

export async function fitterFor(session: Session, profile: Profile, items: WardrobeItem[]): Promise<Fitter> {
  if (profile.character)
    return (await import('../character/editor')).characterFitter(session.store, profile, profile.character, items)
  const { store, services, signal } = session
  const pictured = await withPictures(store, profile, items)
  return {
    clashes: [],
    async fit(view, { strokes = [], earlier } = {}) {
      // A view that would be refused is refused before an editor is paid for any other.
      identityOf(store, profile, referenceIdOf(profile, view))
      const base = await loadReference(store, profile, referenceIdOf(profile, view))
      const masks = await services.makeMasks({ base, items: pictured, signal })
      const regions = earlier ? shareOut(earlier, masks.regions) : brushRegions(masks.regions, strokes)
      const hidden = items.find((_, index) => isEmpty(regions[index]))
      const categories = items.map((item) => item.category)
      const fault = hidden
        ? `The mask leaves no place for ${hidden.name}. Paint one with the brush.`
        : await services.maskFault({ base, view, mask: unionOf(regions), categories })
      if (fault) throw new WardrobeError('OUTFIT_RENDER_MODE_UNSAFE', fault)
      return {
        base,
        inherited: masks.inherited,
        isBrushed: earlier !== undefined || strokes.length > 0,
        items: pictured.map((input, index) => ({ ...input, region: regions[index] })),
      }
    },
  }
}

function withPictures(store: Store, profile: Profile, items: WardrobeItem[]): Promise<Omit<ItemInput, 'region'>[]> {
  const picturesOf = (item: WardrobeItem): Promise<Image[]> =>
    Promise.all(item.product_image_refs.map((ref) => loadPicture(store, profile, ref)))
  return Promise.all(items.map(async (item) => ({ item, images: await picturesOf(item) })))
}

/** Splits a whole mask among the regions. What none of them holds goes to the first. */
function shareOut(whole: Mask, regions: Mask[]): Mask[] {
  const claimed = unionOf(regions).data
  const rest = { ...whole, data: whole.data.map((value, pixel) => (value > claimed[pixel] ? value : 0)) }
  return regions.map((region, index) => unionOf([overlapOf(region, whole), ...(index === 0 ? [rest] : [])]))
}

/** The mask that a try-on would use, for the brush. With strokes it is checked as the try-on would check it. */
export async function previewMask(
  session: Session,
  request: { profile?: string; itemIds: string[]; view: View; strokes?: Stroke[] },
): Promise<Mask> {
  const { store, services, signal } = session
  const { view, strokes } = request
  const profile = store.profile(request.profile)
  const items = approvedItems(store, profile, request.itemIds).filter((item) => item.category !== 'eyewear')
  if (strokes)
    return unionOf(
      (await (await fitterFor(session, profile, items)).fit(view, { strokes })).items.map(({ region }) => region),
    )
  const base = await loadReference(store, profile, referenceIdOf(profile, view))
  return unionOf((await services.makeMasks({ base, items: await withPictures(store, profile, items), signal })).regions)
}
