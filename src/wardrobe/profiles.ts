import type { Image } from '../engine/core/image/image'
import { hashBytes } from '../engine/io/files/hash'
import { InputError } from '../shared/errors'
import type { CharacterSource, ImageReference, PrimaryRole, Profile } from '../shared/wardrobe/records'
import { nameText, type ProfileChanges, type ProfileContents } from '../shared/wardrobe/requests'
import { readPhoto } from './intake/read-photo'
import { successorOf } from './items'
import { changeProfile, deriveReadiness } from './readiness'
import { inspectPhoto, isTurnedAway, type Offer, saveOffer } from './references'
import type { Session } from './session'
import { newId, now, type Store, sameName } from './store/store'

interface Named {
  profile?: string
}

interface NewProfile {
  profile: Profile
  references: ImageReference[]
}

export async function createCharacterProfile(
  { store }: Session,
  request: { name: string; bodyPath: string; packs?: string[]; pose?: string },
): Promise<NewProfile> {
  const name = freeName(store, request.name)
  const { importBody } = await import('./character/models')
  const { drawReferences } = await import('./character/references')
  const { parsePose, defaultPose } = await import('./character/poses')
  const { bytes, body } = await importBody(request.bodyPath)
  const pose = request.pose ? parsePose(request.pose) : defaultPose(body)
  const character = { body_ref: hashBytes(bytes), anim_packs: request.packs ?? [], pose }
  const offers = await drawReferences(body, character)
  return store.transaction(() => {
    const created = insertProfile(store, name, character, offers)
    store.putFile(created.profile, bytes)
    return created
  })
}

/** The profile is made even when a photo is turned away: its references say which to replace, and why. */
export async function createPhotoProfile(
  session: Session,
  request: {
    name: string
    photos?: Partial<Record<PrimaryRole, string>>
    hasNoEyewear?: boolean
    isSamePerson?: boolean
  },
): Promise<NewProfile> {
  const name = freeName(session.store, request.name)
  const given = Object.entries(request.photos ?? {}).filter(([, path]) => path) as [PrimaryRole, string][]
  const photos = await Promise.all(given.map(async ([role, path]) => ({ role, image: await readPhoto(path) })))
  const known: { role: PrimaryRole; image: Image }[] = []
  const offers: Offer[] = []
  for (const photo of photos) {
    const offer = await inspectPhoto(session, { ...request, ...photo, known })
    if (!isTurnedAway(offer.findings) && offer.findings.same_person_verified) known.push(photo)
    offers.push(offer)
  }
  return insertProfile(session.store, name, null, offers)
}

function freeName(store: Store, text: string, ownId?: string): string {
  const { data: name } = nameText.safeParse(text)
  if (!name) throw new InputError({ message: 'A profile needs a name of at most 200 characters.' })
  if (store.profiles().some((other) => other.profile_id !== ownId && sameName(other.display_name, name)))
    throw new InputError({ message: `There is already a profile called ${name}.`, fix: 'Choose another name.' })
  return name
}

function insertProfile(store: Store, name: string, character: CharacterSource | null, offers: Offer[]): NewProfile {
  const draft: Profile = {
    profile_id: newId('profile'),
    user_id: store.userId,
    kind: character ? 'character' : 'photo',
    display_name: name,
    active: false,
    ...deriveReadiness([], [], false),
    style_preferences: {},
    compliment_preferences: {
      address_form: 'neutral',
      address_form_source: 'neutral_fallback',
      preferred_language: null,
      preferred_dialect: null,
    },
    last_compliment: null,
    guided_handoff_last_shown_at: null,
    character,
    created_at: now(),
    updated_at: now(),
  }
  return store.transaction(() => {
    store.putProfile(draft)
    const references = offers.map((offer) => saveOffer(store, draft, offer))
    activate(store, draft.profile_id)
    return { profile: changeProfile(store, draft, () => undefined), references }
  })
}

function activate(store: Store, profileId?: string): void {
  for (const profile of store.profiles()) store.putProfile({ ...profile, active: profile.profile_id === profileId })
}

export function switchProfile({ store }: Session, request: Named): Profile {
  const { profile_id } = store.profile(request.profile)
  store.transaction(() => activate(store, profile_id))
  return store.profile(profile_id)
}

export function deleteProfile({ store }: Session, request: Named): Profile {
  const profile = store.profile(request.profile)
  store.transaction(() => {
    store.deleteProfile(profile)
    if (profile.active) activate(store, store.profiles().at(-1)?.profile_id)
  })
  return profile
}

/** A new pose draws new references, since an outfit may never change the pose of its base. */
export async function updateProfile(
  { store }: Session,
  request: Named & ProfileChanges & { packs?: string[] },
): Promise<Profile> {
  const profile = store.profile(request.profile)
  const display_name = freeName(store, request.name ?? profile.display_name, profile.profile_id)
  const { character, offers } = await reposed(store, profile, request)
  return changeProfile(store, profile, ({ style_preferences: style }) => {
    for (const offer of offers) saveOffer(store, profile, offer)
    return {
      display_name,
      character,
      style_preferences: {
        liked_colors: request.liked_colors ?? style.liked_colors,
        avoided_colors: request.avoided_colors ?? style.avoided_colors,
        fit: request.fit === undefined ? style.fit : (request.fit ?? undefined),
      },
    }
  })
}

async function reposed(
  store: Store,
  profile: Profile,
  { pose, packs }: { pose?: string; packs?: string[] },
): Promise<{ character: CharacterSource | null; offers: Offer[] }> {
  if (!pose && !packs) return { character: profile.character, offers: [] }
  if (!profile.character)
    throw new InputError({ message: 'Only a character can be posed.', fix: 'Add a photo in that pose.' })
  const { storedBody } = await import('./character/models')
  const { drawReferences } = await import('./character/references')
  const { parsePose } = await import('./character/poses')
  const character = {
    ...profile.character,
    anim_packs: packs ?? profile.character.anim_packs,
    pose: pose ? parsePose(pose) : profile.character.pose,
  }
  return { character, offers: await drawReferences(await storedBody(store, profile, character.body_ref), character) }
}

export function profileContents({ store }: Session, request: Named): ProfileContents {
  const profile = store.profile(request.profile)
  const items = store.all('wardrobe_items', profile)
  return {
    profile,
    references: store.all('image_references', profile),
    items: items.filter((item) => item.status !== 'removed'),
    removedItems: items.filter((item) => item.status === 'removed' && !successorOf(item, items)),
    itemNames: Object.fromEntries(items.map((item) => [item.item_id, item.name])),
    outfits: store.all('outfits', profile).reverse(),
  }
}

/** Records that the user has been told the next step. */
export function noteHandoff({ store }: Session, request: Named): Profile {
  return changeProfile(store, store.profile(request.profile), () => ({ guided_handoff_last_shown_at: now() }))
}
