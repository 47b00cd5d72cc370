/** Reading, scoring, naming and deleting what has been tried on. */
import { InputError } from '../shared/errors'
import { itemIdsOf, notesOf } from '../shared/wardrobe/looks'
import type { Outfit, OutfitRevision, Profile, WardrobeItem } from '../shared/wardrobe/records'
import { type Attempt, type Look, nameText } from '../shared/wardrobe/requests'
import { successorOf } from './items'
import { changeProfile } from './readiness'
import type { Session } from './session'
import { type Store, sameName } from './store/store'
import { tasteOf } from './style/choose'
import { scoreOutfit } from './style/score'

export interface LookRequest {
  profile?: string
  /** A look's id or name, or the id of one of its outfits for that view alone. Default: the latest look. */
  id?: string
}

/** The outfits of the look that a `LookRequest` names. */
export function findLook(store: Store, profile: Profile, id?: string): Outfit[] {
  const all = store.all('outfits', profile)
  const wanted = id ?? all.at(-1)?.look_id
  const byId = all.filter((outfit) => outfit.look_id === wanted || outfit.outfit_id === wanted)
  const outfits = byId.length > 0 ? byId : all.filter(({ look_name }) => look_name && sameName(look_name, id ?? ''))
  if (outfits.length > 0) return outfits
  throw new InputError({ message: `${profile.display_name} has no ${id ? `look ${id}` : 'looks yet'}.` })
}

/** The items that these outfits wear, each as the wardrobe has it now. */
export function itemsOf(store: Store, outfits: Outfit[]): WardrobeItem[] {
  const items = itemIdsOf(outfits).flatMap((id) => store.find('wardrobe_items', outfits[0], id) ?? [])
  const others = items.some(({ status }) => status === 'removed') ? store.all('wardrobe_items', outfits[0]) : []
  // One view may show a replaced item while another shows its successor.
  const current = items.map((item) => successorOf(item, others) ?? item)
  return [...new Map(current.map((item) => [item.item_id, item])).values()]
}

/** The ids of the items that a revision shows. Eyewear lies over the clothes of its parent. */
export function wornIn(store: Store, revision: OutfitRevision): string[] {
  const { edit_scope, parent_revision_id, render_manifest_id } = revision
  const clean = edit_scope === 'eyewear' && store.find('outfit_revisions', revision, parent_revision_id ?? '')
  const changes = store.find('render_manifests', revision, render_manifest_id)?.requested_changes ?? []
  return [...(clean ? wornIn(store, clean) : []), ...changes.map((change) => change.wardrobe_item_id)]
}

export function readLook({ store }: Session, request: LookRequest): Look {
  const outfits = findLook(store, store.profile(request.profile), request.id)
  return {
    look_id: outfits[0].look_id,
    views: outfits.map((outfit) => ({ outfit, attempts: attemptsOf(store, outfit) })),
    itemIds: itemsOf(store, outfits).map((item) => item.item_id),
    outdated: [...new Set(outfits.flatMap((outfit) => outdatedIn(store, outfit)))],
  }
}

function attemptsOf(store: Store, outfit: Outfit): Attempt[] {
  const revisions = store.all('outfit_revisions', outfit, ['outfit_id', outfit.outfit_id])
  const isAnswered = revisions.some((revision) => revision.render_manifest_id === outfit.render_manifest_id)
  return [...revisions, ...(isAnswered ? [] : [undefined])].flatMap((revision) => {
    const manifest = store.find('render_manifests', outfit, (revision ?? outfit).render_manifest_id)
    const verification_run = revision && store.find('verification_runs', outfit, revision.verification_run_ids[0])
    return manifest ? { manifest, revision, verification_run } : []
  })
}

function outdatedIn(store: Store, outfit: Outfit): string[] {
  const drawn = store.find(
    'outfit_revisions',
    outfit,
    outfit.clean_pre_eyewear_revision_id ?? outfit.current_revision_id,
  )
  if (!drawn) return []
  return itemsOf(store, [outfit])
    .filter(
      ({ item_id, source }) =>
        !outfit.wardrobe_item_ids.includes(item_id) || (source?.replaced_at ?? '') > drawn.created_at,
    )
    .map(({ name }) => name)
}

/** Gives the look's accepted views the score of what they show now. */
export function scoreLook(store: Store, profile: Profile, lookId: string): void {
  const shown = findLook(store, profile, lookId).filter((outfit) => outfit.current_revision_id)
  if (shown.length === 0) return
  const score = scoreOutfit(itemsOf(store, shown), tasteOf(store, profile, shown[0].setting ?? {}), notesOf(shown))
  for (const outfit of shown) store.put('outfits', { ...outfit, ...score })
}

/** One outfit for each accepted look, the highest score first. */
export function rankLooks({ store }: Session, request: { profile?: string }): Outfit[] {
  const scored = store.all('outfits', store.profile(request.profile)).filter((outfit) => outfit.score !== null)
  const byLook = new Map(scored.reverse().map((outfit) => [outfit.look_id, outfit]))
  return [...byLook.values()].sort((a, b) => (b.score ?? 0) - (a.score ?? 0))
}

/** An empty name takes the look's name away. */
export function renameLook(session: Session, request: LookRequest & { name: string }): Look {
  const { store } = session
  const profile = store.profile(request.profile)
  const { data: look_name } = nameText.safeParse(request.name)
  if (!look_name && request.name.trim()) throw new InputError({ message: "A look's name has at most 200 characters." })
  const [{ look_id }] = findLook(store, profile, request.id)
  store.transaction(() => {
    const all = store.all('outfits', profile)
    if (look_name && all.some((one) => one.look_id !== look_id && sameName(one.look_name ?? '', look_name)))
      throw new InputError({ message: `There is already a look called ${look_name}.`, fix: 'Choose another name.' })
    for (const outfit of all) if (outfit.look_id === look_id) store.put('outfits', { ...outfit, look_name })
  })
  return readLook(session, { profile: profile.profile_id, id: look_id })
}

/** Erases a look's views with their revisions, verification runs, manifests, pictures and masks. Returns its id. */
export function deleteLook({ store }: Session, request: LookRequest & { id: string }): string {
  const profile = store.profile(request.profile)
  const [{ look_id }] = findLook(store, profile, request.id)
  changeProfile(store, profile, ({ last_compliment }) => {
    const outfits = findLook(store, profile, look_id)
    const attempts = outfits.flatMap((outfit) => attemptsOf(store, outfit))
    // A request that got no picture has no revision, so only its manifest's `outfit_id` leads to it.
    const manifests = [
      ...attempts.map(({ manifest }) => manifest),
      ...outfits.flatMap(({ outfit_id }) => store.all('render_manifests', profile, ['outfit_id', outfit_id])),
    ]
    // The database lets each record go only after those that rest on it.
    for (const { outfit_id } of outfits) store.remove('outfits', profile, outfit_id)
    for (const { revision } of attempts) {
      if (revision) store.remove('outfit_revisions', profile, revision.revision_id)
      for (const id of revision?.verification_run_ids ?? []) store.remove('verification_runs', profile, id)
    }
    for (const { manifest_id } of manifests) store.remove('render_manifests', profile, manifest_id)
    const files = [
      ...manifests.flatMap((manifest) => manifest.approved_edit_mask_refs),
      ...attempts.flatMap(({ revision }) => [revision?.image_ref, revision?.approved_edit_mask_ref]),
    ].flatMap((ref) => ref || [])
    store.removeUnusedFiles(profile, files)
    const wasComplimented = attempts.some(({ revision }) => revision?.revision_id === last_compliment?.revision_id)
    return wasComplimented ? { last_compliment: null } : undefined
  })
  return look_id
}
