/** Going back to an earlier picture of a look. No revision is lost by it. */
import { InputError } from '../shared/errors'
import type { Outfit, OutfitRevision, Profile } from '../shared/wardrobe/records'
import type { Look } from '../shared/wardrobe/requests'
import { findLook, readLook, scoreLook, wornIn } from './looks'
import type { Session } from './session'

/** Makes an allowed revision the one that its view shows, exports and edits. */
export function restoreRevision(session: Session, request: { profile?: string; revisionId: string }): Look {
  const { store } = session
  const profile = store.profile(request.profile)
  const revision = store.find('outfit_revisions', profile, request.revisionId)
  if (revision?.render_status !== 'render_allowed')
    throw new InputError({
      message: `${profile.display_name} has no allowed revision ${request.revisionId}.`,
      fix: 'See "garment wardrobe show" for the ids.',
    })
  return restore(session, profile, [revision])
}

/** Returns each view that wears eyewear to the picture that the eyewear was laid over. */
export function takeOffEyewear(session: Session, request: { profile?: string; id?: string }): Look {
  const { store } = session
  const profile = store.profile(request.profile)
  const clean = findLook(store, profile, request.id).flatMap(
    (outfit) => store.find('outfit_revisions', profile, outfit.clean_pre_eyewear_revision_id ?? '') ?? [],
  )
  if (clean.length === 0) throw new InputError({ message: 'This look has no eyewear laid over its clothes.' })
  return restore(session, profile, clean)
}

/** The outfit's `earlier_notes` once its current revision gives way to another. */
export function notesSoFar({ earlier_notes, current_revision_id, notes }: Outfit): Outfit['earlier_notes'] {
  return current_revision_id ? { ...earlier_notes, [current_revision_id]: notes } : earlier_notes
}

function restore(session: Session, profile: Profile, revisions: OutfitRevision[]): Look {
  const { store } = session
  const [{ look_id }] = findLook(store, profile, revisions[0].outfit_id)
  store.transaction(() => {
    for (const revision of revisions) {
      const [outfit] = findLook(store, profile, revision.outfit_id)
      const earlier_notes = notesSoFar(outfit)
      const cleanId = revision.edit_scope === 'eyewear' ? revision.parent_revision_id : null
      store.put('outfits', {
        ...outfit,
        current_revision_id: revision.revision_id,
        clean_pre_eyewear_revision_id: cleanId,
        wardrobe_item_ids: wornIn(store, revision),
        notes: earlier_notes?.[revision.revision_id] ?? earlier_notes?.[cleanId ?? ''] ?? outfit.notes,
        earlier_notes,
        error: null,
      })
    }
    scoreLook(store, profile, look_id)
  })
  return readLook(session, { profile: profile.profile_id, id: look_id })
}
