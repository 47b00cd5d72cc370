/** The fields of a profile that follow from its references and items, and are never set by hand. */
import { REQUIRED_ROLES } from '../shared/wardrobe/guidance'
import {
  type ImageReference,
  type NextActionStage,
  type Owned,
  type PrimaryRole,
  type Profile,
  ROLE_OF_VIEW,
  VIEWS,
  type WardrobeItem,
} from '../shared/wardrobe/records'
import { now, type Store } from './store/store'

type Derived = Pick<
  Profile,
  | 'canonical_mockup_ref'
  | 'body_reference_ids'
  | 'face_reference_ids'
  | 'reference_mode'
  | 'allowed_generation_views'
  | 'automatic_generation_views'
  | 'default_generation_view'
  | 'pose_lock_reference_id'
  | 'pose_lock_reference_ids_by_view'
  | 'reference_status'
  | 'ready_for_outfit_generation'
  | 'ready_for_eyewear_try_on'
  | 'next_action_stage'
>

export function deriveReadiness(references: ImageReference[], items: WardrobeItem[], hasLook: boolean): Derived {
  const holder = (role: PrimaryRole): ImageReference | undefined =>
    references.find((one) => one.role === role && one.quality_status === 'pass' && one.eyewear_free_verified)
  const front = holder('canonical_front')
  const faces = [holder('face_primary_1'), holder('face_primary_2')].filter((face) => face !== undefined)
  const bodies = VIEWS.flatMap((view) => {
    const reference = holder(ROLE_OF_VIEW[view])
    return reference?.full_body_verified ? [[view, reference.reference_id] as const] : []
  })
  const views = bodies.map(([view]) => view)
  const missing = REQUIRED_ROLES.filter((role) => !holder(role))
  const wasRefused = references.some(
    (one) => one.quality_status === 'replace' && missing.some((role) => role === one.offered_role),
  )
  return {
    canonical_mockup_ref: front?.storage_ref ?? '',
    body_reference_ids: bodies.map(([, id]) => id),
    face_reference_ids: faces.map((face) => face.reference_id),
    reference_mode: views.some((view) => view !== 'front') ? 'multi_view' : 'front_only',
    allowed_generation_views: views,
    automatic_generation_views: views.filter((view) => view !== 'three_quarter'),
    default_generation_view: 'front',
    pose_lock_reference_id: front?.reference_id ?? '',
    pose_lock_reference_ids_by_view: Object.fromEntries(bodies),
    reference_status: missing.length === 0 ? 'valid' : wasRefused ? 'replacement_required' : 'incomplete',
    ready_for_outfit_generation: missing.length === 0,
    ready_for_eyewear_try_on: front !== undefined && faces.length > 0,
    next_action_stage: missing.length > 0 ? 'replace_reference' : stageOf(items, hasLook),
  }
}

function stageOf(items: WardrobeItem[], hasLook: boolean): NextActionStage {
  const approved = items.filter((item) => item.status === 'approved')
  const eyewear = approved.filter((item) => item.category === 'eyewear')
  if (approved.length === 0) return 'add_wardrobe_items'
  return eyewear.length > 0 && (hasLook || eyewear.length === approved.length) ? 'try_on_eyewear' : 'create_outfit'
}

/** Makes a change to a profile or its records and derives its readiness again, in one transaction. */
export function changeProfile(
  store: Store,
  owner: Owned,
  change: (profile: Profile) => Partial<Profile> | undefined,
): Profile {
  return store.transaction(() => {
    const before = store.profile(owner.profile_id)
    const changed = change(before)
    const hasLook = store.all('outfits', owner).some((outfit) => outfit.current_revision_id)
    const derived = deriveReadiness(store.all('image_references', owner), store.all('wardrobe_items', owner), hasLook)
    const profile = { ...before, ...changed, ...derived, updated_at: now() }
    store.putProfile(profile)
    return profile
  })
}
