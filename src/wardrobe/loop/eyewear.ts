/** Eyewear is laid over the clean revision by landmarks. No face is generated, and no pair is put over another. */
import { WardrobeError } from '../../shared/wardrobe/codes'
import type { Outfit, Profile, WardrobeItem } from '../../shared/wardrobe/records'
import { localEditor } from '../local-editor'
import { loadPicture } from '../pictures'
import { loadReference } from '../references'
import type { Session } from '../session'
import { renderView } from './render-view'

export const isPicturedEyewear = (item: WardrobeItem): boolean => item.category === 'eyewear' && !item.garment_ref
export const showsEyes = ({ generation_view: view }: Pick<Outfit, 'generation_view'>): boolean =>
  view === 'front' || view === 'three_quarter'

export function requireEyewearReady(profile: Profile): void {
  if (profile.ready_for_eyewear_try_on) return
  const fix = 'Add a front photo and a face photo without eyewear, and confirm that they show none.'
  throw new WardrobeError('EYEWEAR_TRY_ON_NOT_READY', `${profile.display_name} is not ready for eyewear.`, fix)
}

/** The accepted revision that has no eyewear in it; null when that is the reference itself. */
export function cleanRevisionId({ store }: Session, outfit: Outfit): string | null {
  const current = store.find('outfit_revisions', outfit, outfit.current_revision_id)
  return current?.edit_scope === 'eyewear' ? outfit.clean_pre_eyewear_revision_id : (current?.revision_id ?? null)
}

export async function wearEyewear(
  session: Session,
  profile: Profile,
  outfit: Outfit,
  item: WardrobeItem,
): Promise<Outfit> {
  const { store, services } = session
  const cleanId = cleanRevisionId(session, outfit)
  const clean = cleanId ? store.find('outfit_revisions', profile, cleanId) : undefined
  const base = await (clean
    ? loadPicture(store, profile, clean.image_ref)
    : loadReference(store, profile, outfit.clean_base_reference_id))
  const product = await loadPicture(store, profile, item.product_image_refs[0])
  const composite = await services.compositeEyewear({ base, item, product }).catch((error) => {
    if (!clean || !(error instanceof WardrobeError)) throw error
    return error.refusal
  })
  if ('code' in composite) {
    // The clothes have been accepted, and stay on show.
    store.put('outfits', { ...outfit, error: composite })
    return { ...outfit, error: composite }
  }
  const { image, mask } = composite
  const clothes = outfit.wardrobe_item_ids
    .flatMap((id) => store.find('wardrobe_items', profile, id) ?? [])
    .filter((one) => !isPicturedEyewear(one))
  return renderView(session, {
    profile,
    outfit,
    base,
    editor: localEditor(image),
    faces: await Promise.all(profile.face_reference_ids.map((id) => loadReference(store, profile, id))),
    items: [{ item, images: [product], region: mask }],
    inherited: clothes.map(({ category, name }) => ({ category, description: name })),
    reason: 'explicit',
    scope: 'eyewear',
    parentId: cleanId,
    onAccept: {
      clean_pre_eyewear_revision_id: cleanId,
      wardrobe_item_ids: [...clothes, item].map((one) => one.item_id),
    },
  })
}
