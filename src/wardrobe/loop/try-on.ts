/** Making a look, and making it again. Everything that can refuse a request is asked before an editor is called. */
import { InputError } from '../../shared/errors'
import { displaces } from '../../shared/wardrobe/categories'
import { WardrobeError } from '../../shared/wardrobe/codes'
import { nextStep } from '../../shared/wardrobe/guidance'
import { notesOf } from '../../shared/wardrobe/looks'
import type { EditScope, Outfit, Profile, View, WardrobeItem } from '../../shared/wardrobe/records'
import type { Look, TryOnRequest } from '../../shared/wardrobe/requests'
import { findLook, itemsOf, type LookRequest, readLook, scoreLook } from '../looks'
import { loadMask, loadPicture } from '../pictures'
import { unionOf } from '../pixels'
import type { Editor } from '../ports'
import { changeProfile } from '../readiness'
import { loadReference, missingView, referenceIdOf } from '../references'
import { notesSoFar } from '../revisions'
import type { Session } from '../session'
import { currentItem } from '../sources'
import { newId, now, ownerOf } from '../store/store'
import { approvedItems, chooseItems, refuseRivals } from '../style/choose'
import { complimentFor } from '../style/compliment'
import { cleanRevisionId, isPicturedEyewear, requireEyewearReady, showsEyes, wearEyewear } from './eyewear'
import { type FittedView, fitterFor } from './fitting'
import { passCapabilityGate } from './manifest'
import { renderView, type ViewJob } from './render-view'

interface Plan {
  profile: Profile
  items: WardrobeItem[]
  request: TryOnRequest
  /** Outfits to add revisions to, in place of a new look. */
  earlier?: Outfit[]
  fix?: { note: string; itemId?: string }
}

export async function tryOn(session: Session, request: TryOnRequest): Promise<Look> {
  const profile = session.store.profile(request.profile)
  const itemIds = [...keptFromLook(session, profile, request), ...(request.itemIds ?? [])]
  const items = chooseItems(session.store, profile, { ...request, itemIds })
  const look = await dress(session, { profile, request, items })
  const lacking = askedViews(profile, request).filter((view) => !profile.allowed_generation_views.includes(view))
  return { ...look, warnings: lacking.map((view) => missingView(profile, view).refusal) }
}

function keptFromLook({ store }: Session, profile: Profile, request: TryOnRequest): string[] {
  if (!request.fromLook) return []
  const named = approvedItems(store, profile, request.itemIds ?? [])
  const taken = [...named.map((item) => item.category), ...(request.replace ?? [])]
  return itemsOf(store, findLook(store, profile, request.fromLook))
    .filter(({ category }) => !taken.some((other) => displaces(other, category) || displaces(category, other)))
    .map((item) => item.item_id)
}

/**
 * Draws a look again from the clean base, with each garment's latest export. A view keeps its mask unless `strokes`
 * has that view. If the references have changed since, the result is a new look.
 */
export async function regenerate(
  session: Session,
  request: LookRequest & Pick<TryOnRequest, 'strokes'>,
): Promise<Look> {
  const plan = planAgain(session, request)
  plan.request.strokes = request.strokes
  return dress(session, isOnCurrentBase(plan) ? plan : { ...plan, earlier: undefined })
}

/** Has the editor mend an accepted look, within one item's region if one is named. */
export async function fixLook(
  session: Session,
  request: LookRequest & { note: string; itemId?: string },
): Promise<Look> {
  const plan = planAgain(session, request)
  const earlier = plan.earlier.filter((outfit) => cleanRevisionId(session, outfit))
  if (earlier.length === 0)
    throw new InputError({ message: 'This look has no accepted clothing to fix.', fix: 'Regenerate it.' })
  if (earlier[0].editor === 'character')
    throw new InputError({
      message: 'A character is drawn exactly as its garments are.',
      fix: 'Mend the garment, export it and add it again.',
    })
  if (!isOnCurrentBase(plan))
    throw new WardrobeError('ANGLE_POSE_LOCK_FAILED', 'The reference of this look has been replaced.', 'Regenerate it.')
  const [item] = approvedItems(session.store, plan.profile, request.itemId ? [request.itemId] : [])
  if (item && !earlier[0].wardrobe_item_ids.includes(item.item_id))
    throw new InputError({ message: `${item.name} is not in this look.` })
  return dress(session, { ...plan, earlier, fix: { note: request.note, itemId: item?.item_id } })
}

/** Puts eyewear on a look's accepted views, in place of any that they wear. With no look yet, on the reference. */
export async function tryOnEyewear(session: Session, request: LookRequest & { itemId: string }): Promise<Look> {
  const { store } = session
  const profile = store.profile(request.profile)
  const [item] = approvedItems(store, profile, [request.itemId])
  if (item.category !== 'eyewear') throw new InputError({ message: `${item.name} is not eyewear.` })
  requireEyewearReady(profile)
  const isWearable = (outfit: Outfit): boolean => outfit.current_revision_id !== '' && showsEyes(outfit)
  const id = request.id ?? store.all('outfits', profile).findLast(isWearable)?.look_id
  if (!id) return dress(session, { profile, items: [item], request: {} })
  const outfits = findLook(store, profile, id).filter(isWearable)
  if (outfits.length === 0)
    throw new WardrobeError(
      'EYEWEAR_TRY_ON_NOT_READY',
      'This look has no accepted view of the face.',
      'Try it on from the front first.',
    )
  const clothes = outfits[0].wardrobe_item_ids
    .flatMap((one) => store.find('wardrobe_items', profile, one) ?? [])
    .filter((one) => one.category !== 'eyewear')
  if (item.garment_ref)
    return tryOn(session, { profile: profile.profile_id, itemIds: [...clothes, item].map((one) => one.item_id) })
  const worn: Outfit[] = []
  for (const outfit of outfits) worn.push(await wearEyewear(telling(session, outfit.look_id), profile, outfit, item))
  return finish(session, { profile, items: [...clothes, item], request: {} }, worn)
}

function planAgain({ store }: Session, request: LookRequest): Plan & { earlier: Outfit[] } {
  const profile = store.profile(request.profile)
  const earlier = findLook(store, profile, request.id)
  const items = approvedItems(
    store,
    profile,
    itemsOf(store, earlier).map((item) => item.item_id),
  )
  return {
    profile,
    items,
    earlier,
    request: {
      views: earlier.map((outfit) => outfit.generation_view),
      editor: earlier[0].editor,
      ...earlier[0].setting,
    },
  }
}

function isOnCurrentBase({ profile, earlier }: Plan & { earlier: Outfit[] }): boolean {
  return earlier.every(
    (outfit) => profile.pose_lock_reference_ids_by_view[outfit.generation_view] === outfit.clean_base_reference_id,
  )
}

/** The session, with progress that names the look. */
function telling(session: Session, look_id: string): Session {
  return { ...session, emit: (progress) => session.emit?.({ ...progress, look_id }) }
}

async function dress(session: Session, plan: Plan): Promise<Look> {
  const { store } = session
  const { profile, request } = plan
  refuseRivals(plan.items)
  const items: WardrobeItem[] = []
  for (const item of plan.items) items.push(await currentItem(store, profile, item))
  const eyewear = items.find(isPicturedEyewear)
  const clothes = items.filter((item) => !isPicturedEyewear(item))
  if (eyewear) requireEyewearReady(profile)
  const photoEditor = clothes.length > 0 ? await externalEditor(session, plan) : undefined
  const outfits = plan.earlier ?? newOutfits(session, plan, clothes)
  if (eyewear && !outfits.some(showsEyes))
    throw new WardrobeError('EYEWEAR_TRY_ON_NOT_READY', 'Eyewear is fitted from the front.', 'Add the front view.')
  const fitter = clothes.length > 0 ? await fitterFor(session, profile, clothes) : undefined
  const faces = await Promise.all(profile.face_reference_ids.map((id) => loadReference(store, profile, id)))

  const fittings: (FittedView | undefined)[] = []
  for (const outfit of outfits) {
    session.signal?.throwIfAborted()
    // A brushed mask is kept. It is that of the picture on show, which may be an earlier revision that was brought back.
    const revisions = store.all('outfit_revisions', profile, ['outfit_id', outfit.outfit_id])
    const shownId = cleanRevisionId(session, outfit)
    const shown =
      revisions.find((one) => one.revision_id === shownId) ?? revisions.findLast((one) => one.edit_scope !== 'eyewear')
    const isBrushed = shown && store.find('render_manifests', profile, shown.render_manifest_id)?.is_mask_brushed
    const maskRef = isBrushed && shown.approved_edit_mask_ref
    const strokes = request.strokes?.[outfit.generation_view]
    const earlier = maskRef && !strokes && !profile.character ? await loadMask(store, profile, maskRef) : undefined
    fittings.push(await fitter?.fit(outfit.generation_view, { earlier, strokes }))
  }

  const done: Outfit[] = []
  for (const [index, draft] of outfits.entries()) {
    const fitting = fittings[index]
    const editor = photoEditor ?? fitting?.editor
    let outfit: Outfit = { ...draft, error: null }
    const told = telling(session, outfit.look_id)
    if (fitting && editor) {
      const parentId = cleanRevisionId(session, outfit)
      outfit = await renderView(told, {
        ...fitting,
        profile,
        outfit,
        editor,
        faces,
        parentId,
        reason: reasonOf(plan),
        scope: scopeOf(clothes),
        fix: await fixOf(session, plan, fitting, parentId),
        onAccept: {
          clean_pre_eyewear_revision_id: null,
          wardrobe_item_ids: clothes.map((item) => item.item_id),
          notes: fitter?.clashes ?? [],
          earlier_notes: notesSoFar(outfit),
        },
      })
    }
    if (eyewear && showsEyes(outfit) && !outfit.error) outfit = await wearEyewear(told, profile, outfit, eyewear)
    done.push(outfit)
  }
  return finish(session, { ...plan, items }, done)
}

async function externalEditor({ services }: Session, { profile, request }: Plan): Promise<Editor | undefined> {
  if ((request.editor ?? profile.kind) === 'character') {
    if (profile.character) return undefined
    throw new WardrobeError(
      'OUTFIT_LOCAL_EDIT_UNAVAILABLE',
      'The character editor cannot dress a photo.',
      'Use the photo editor.',
    )
  }
  const editor = await services.photoEditor()
  passCapabilityGate(editor)
  return editor
}

function askedViews(profile: Profile, { views }: TryOnRequest): View[] {
  if (views === 'all') return profile.allowed_generation_views
  return views?.length ? [...new Set(views)] : profile.automatic_generation_views
}

function newOutfits({ store }: Session, { profile, request }: Plan, clothes: WardrobeItem[]): Outfit[] {
  if (clothes.length > 0 && !profile.ready_for_outfit_generation) {
    const step = nextStep(profile, store.all('image_references', profile))
    throw new WardrobeError(
      'VERIFIER_INPUT_MISSING',
      `${profile.display_name} needs a full-body front and two face references.`,
      step,
    )
  }
  const asked = askedViews(profile, request)
  const views = asked.filter((view) => profile.allowed_generation_views.includes(view))
  if (views.length === 0) throw missingView(profile, asked[0] ?? 'front')
  const look_id = newId('look')
  const outfits = views.map(
    (view): Outfit => ({
      outfit_id: newId('outfit'),
      look_id,
      setting: { season: request.season, occasion: request.occasion },
      ...ownerOf(profile),
      wardrobe_item_ids: clothes.map((item) => item.item_id),
      clean_base_reference_id: referenceIdOf(profile, view),
      clean_pre_eyewear_revision_id: null,
      generation_view: view,
      pose_lock_reference_id: referenceIdOf(profile, view),
      render_manifest_id: '',
      current_revision_id: '',
      score: null,
      score_breakdown: null,
      notes: [],
      error: null,
      editor: request.editor ?? profile.kind,
      created_at: now(),
    }),
  )
  return clothes.length > 0 ? outfits : outfits.filter(showsEyes)
}

function reasonOf({ profile, request: { views } }: Plan): ViewJob['reason'] {
  if (views?.length) return 'explicit'
  return profile.reference_mode === 'front_only' ? 'default_front_only' : 'automatic_available_view'
}

function scopeOf(clothes: WardrobeItem[]): EditScope {
  const shoes = clothes.filter((item) => item.category === 'footwear').length
  return shoes === 0 ? 'clothing' : shoes === clothes.length ? 'footwear' : 'full_try_on'
}

async function fixOf(
  { store }: Session,
  { profile, fix }: Plan,
  { items }: FittedView,
  revisionId: string | null,
): Promise<ViewJob['fix']> {
  const accepted = revisionId ? store.find('outfit_revisions', profile, revisionId) : undefined
  if (!fix || !accepted) return undefined
  const named = items.filter(({ item }) => item.item_id === fix.itemId)
  const mask = unionOf((named.length > 0 ? named : items).map(({ region }) => region))
  return {
    image: await loadPicture(store, profile, accepted.image_ref),
    mask,
    instruction: fix.note,
    revisionId: accepted.revision_id,
  }
}

/** Only an accepted look gets a score, and only one without faults a compliment. */
function finish(session: Session, { profile, items, request }: Plan, outfits: Outfit[]): Look {
  const { store } = session
  const accepted = outfits.filter((outfit) => outfit.current_revision_id && !outfit.error)
  let compliment: string | undefined
  changeProfile(store, profile, (current) => {
    if (accepted.length === 0) return undefined
    scoreLook(store, current, accepted[0].look_id)
    if (notesOf(accepted).length > 0) return undefined
    const given = complimentFor(current, items, accepted[0].current_revision_id, request.occasion)
    compliment = given?.text
    return given && { last_compliment: given }
  })
  return { ...readLook(session, { profile: profile.profile_id, id: outfits[0].look_id }), compliment }
}
