/** A profile's reference pictures: taking them in, the user's word on them, and who holds each role. */

import type { Image } from '../engine/core/image/image'
import { InputError } from '../shared/errors'
import { WardrobeError } from '../shared/wardrobe/codes'
import { REQUIRED_ROLES } from '../shared/wardrobe/guidance'
import type {
  ImageReference,
  Owned,
  PrimaryRole,
  Profile,
  REFERENCE_ANSWERS,
  ReferenceFindings,
  View,
} from '../shared/wardrobe/records'
import { readPhoto } from './intake/read-photo'
import { loadPicture, pngOf } from './pictures'
import { changeProfile } from './readiness'
import type { Session } from './session'
import { newId, now, ownerOf, type Store } from './store/store'

const EYEWEAR_REASON = 'Eyewear is worn in this photo, and a reference must show the face without it.'
const STRANGER_REASON = 'You said that this photo shows somebody else.'

type Role = ImageReference['offered_role']

interface Photo {
  role: Role
  image: Image
  /** The profile's other references. */
  known: { role: PrimaryRole; image: Image }[]
}

/** What the user says of a photo after looking at it. It settles a doubt, and never overrules what was seen. */
interface Statements {
  hasNoEyewear?: boolean
  isSamePerson?: boolean
}

type Findings = ReferenceFindings & Pick<ImageReference, 'eyewear_basis' | 'same_person_basis'>

export interface Offer {
  role: Role
  png: Uint8Array
  findings: Findings
}

export async function addReference(
  session: Session,
  request: { profile?: string; role: Role; path: string } & Statements,
): Promise<ImageReference> {
  const { store } = session
  const profile = store.profile(request.profile)
  if (profile.kind !== 'photo')
    throw new InputError({
      message: "A character's references are drawn from its body.",
      fix: 'Create a photo profile for photos.',
    })
  const trusted = store
    .all('image_references', profile)
    .filter((one) => one.storage_ref && one.offered_role !== 'supplemental' && one.offered_role !== request.role)
    .filter((one) => one.same_person_verified && (one.role !== 'supplemental' || one.eyewear_detected === 'uncertain'))
  const known = await Promise.all(
    trusted.map(async (one) => ({
      role: one.offered_role as PrimaryRole,
      image: await loadPicture(store, profile, one.storage_ref),
    })),
  )
  const offer = await inspectPhoto(session, { ...request, image: await readPhoto(request.path), known })
  return store.transaction(() => {
    const reference = saveOffer(store, profile, offer)
    changeProfile(store, profile, () => undefined)
    return reference
  })
}

/** Only the front and the two faces say who the person is, since other views may show no face to compare. */
const saysWho = (role: Role): boolean => REQUIRED_ROLES.some((required) => required === role)

export async function inspectPhoto({ services }: Session, request: Photo & Statements): Promise<Offer> {
  const { role, image } = request
  const known = request.known
    .filter((one) => saysWho(one.role))
    .toSorted((a, b) => Number(b.role.startsWith('face')) - Number(a.role.startsWith('face')))
  const inspected = await services.inspect({ image, role, known })
  const seen = known.length > 0 || saysWho(role) ? inspected : { ...inspected, same_person_verified: false }
  const findings: Findings = {
    ...seen,
    ...(seen.eyewear_detected === false && { eyewear_basis: 'seen_from_behind' }),
    ...(seen.same_person_verified && { same_person_basis: known.length > 0 ? 'face_likeness' : 'first_photo' }),
    quality_reasons: seen.quality_reasons.length > 0 ? seen.quality_reasons : identityReasons(request, seen),
  }
  return { role, png: await pngOf(image), findings: isTurnedAway(findings) ? findings : stated(findings, request) }
}

function stated<Seen extends Findings>(findings: Seen, { hasNoEyewear, isSamePerson }: Statements): Seen {
  return {
    ...findings,
    ...(hasNoEyewear &&
      findings.eyewear_detected === 'uncertain' && { eyewear_detected: false, eyewear_basis: 'user_statement' }),
    ...(isSamePerson &&
      !findings.same_person_verified && { same_person_verified: true, same_person_basis: 'user_statement' }),
  }
}

/** Each photo that says who the person is must add to the others, and be matched with them. */
function identityReasons({ role, image, known }: Photo, findings: ReferenceFindings): string[] {
  const isCopy = (other: Photo['known'][number]): boolean =>
    other.role.startsWith('face') && Buffer.compare(other.image.data, image.data) === 0
  if (role.startsWith('face') && known.some(isCopy))
    return ['This is the other face photo again, and two different ones are needed.']
  return saysWho(role) && !findings.same_person_verified
    ? ["The face could not be compared with the profile's other photos. In each, look straight at the camera."]
    : []
}

export const isTurnedAway = (findings: ReferenceFindings): boolean =>
  findings.quality_reasons.length > 0 || findings.eyewear_detected === true

/** Call it inside a transaction that goes on to derive the profile's readiness. */
export function saveOffer(store: Store, owner: Owned, { role, png, findings }: Offer): ImageReference {
  const storage_ref = store.putFile(owner, png)
  const same = store
    .all('image_references', owner)
    .find((one) => one.storage_ref === storage_ref && one.offered_role === role)
  if (same?.quality_status === 'pass' && same.same_person_verified) return same
  // Earlier looks may rest on `same`, so it is taken up again only by an offer that passes.
  const passes = !isTurnedAway(findings) && findings.eyewear_detected === false && findings.same_person_verified
  return settle(store, {
    ...ownerOf(owner),
    reference_id: same && passes ? same.reference_id : newId('ref'),
    storage_ref,
    role: 'supplemental',
    offered_role: role,
    ...findings,
    eyewear_free_verified: false,
    quality_status: 'supplemental_only',
    created_at: now(),
  })
}

export function answerReference(
  { store }: Session,
  request: { profile?: string; referenceId: string; answer: (typeof REFERENCE_ANSWERS)[number] },
): ImageReference {
  const profile = store.profile(request.profile)
  return store.transaction(() => {
    const reference = store.find('image_references', profile, request.referenceId)
    if (!reference) throw new InputError({ message: `The profile has no reference ${request.referenceId}.` })
    if (reference.quality_status === 'replace')
      throw new InputError({
        message: `That photo was turned away. ${reference.quality_reasons.join(' ')}`,
        fix: 'Add another.',
      })
    const answers = {
      confirmed: stated(reference, { hasNoEyewear: true, isSamePerson: true }),
      eyewear: { ...reference, eyewear_detected: true, eyewear_basis: 'user_statement' },
      other_person: {
        ...reference,
        same_person_verified: false,
        same_person_basis: 'user_statement',
        quality_reasons: [STRANGER_REASON],
      },
    } satisfies Record<string, ImageReference>
    const settled = settle(store, answers[request.answer])
    changeProfile(store, profile, () => undefined)
    return settled
  })
}

/** Gives a reference the status and role that its findings earn. Of a photo that is turned away, only the reason is kept. */
function settle(store: Store, reference: ImageReference): ImageReference {
  const isRefused = isTurnedAway(reference)
  const isClear = reference.eyewear_detected === false
  const isPrimary = !isRefused && isClear && reference.same_person_verified && reference.offered_role !== 'supplemental'
  const settled: ImageReference = {
    ...reference,
    storage_ref: isRefused ? '' : reference.storage_ref,
    role: isPrimary ? reference.offered_role : 'supplemental',
    eyewear_free_verified: isClear,
    quality_status: isRefused ? 'replace' : isPrimary ? 'pass' : 'supplemental_only',
    quality_reasons: [...reference.quality_reasons, ...(reference.eyewear_detected === true ? [EYEWEAR_REASON] : [])],
  }
  const released = [reference.storage_ref]
  for (const rival of store.all('image_references', reference, ['offered_role', reference.offered_role])) {
    if (rival.reference_id === reference.reference_id || reference.offered_role === 'supplemental') continue
    if (rival.quality_status === 'replace' || (isUnanswered(rival) && !isRefused)) {
      store.remove('image_references', rival, rival.reference_id)
      released.push(rival.storage_ref)
    } else if (isPrimary) {
      // Earlier looks were edited from it, so it stays, without its role.
      store.put('image_references', { ...rival, role: 'supplemental', quality_status: 'supplemental_only' })
    }
  }
  store.put('image_references', settled)
  const inUse = [
    ...store.all('image_references', reference).map((one) => one.storage_ref),
    ...store.all('wardrobe_items', reference).flatMap((item) => item.product_image_refs),
  ]
  for (const ref of released) if (!inUse.includes(ref)) store.removeFile(reference, ref)
  return settled
}

/** A photo that earlier releases let pass without a likeness has no `eyewear_basis`, and looks may rest on it. */
const isUnanswered = (one: ImageReference): boolean =>
  !one.eyewear_free_verified || (!one.same_person_verified && one.eyewear_basis !== undefined)

export function referenceIdOf(profile: Profile, view: View): string {
  const id = profile.pose_lock_reference_ids_by_view[view]
  if (id) return id
  throw missingView(profile, view)
}

export function missingView(profile: Profile, view: View): WardrobeError {
  const name = view.replace('_', '-')
  return new WardrobeError(
    'REFERENCE_VIEW_NOT_AVAILABLE',
    `${profile.display_name} has no approved ${name} reference.`,
    `Add a full-body ${name} photo, or choose another view.`,
  )
}

/** Why the reference is taken to show the profile's person, for a verification run. One that nobody has vouched for is refused. */
export function identityOf(store: Store, profile: Profile, referenceId: string): string {
  const reference = store.find('image_references', profile, referenceId)
  if (!reference?.same_person_verified) {
    throw new WardrobeError(
      'VERIFIER_INPUT_MISSING',
      `Nobody has confirmed that the reference ${referenceId} shows ${profile.display_name}.`,
      'Look at it, and confirm it among the references.',
    )
  }
  if (profile.character) return "the reference is drawn from the character's body"
  const bases = {
    first_photo: 'as the first photo of the profile',
    face_likeness: 'by the likeness of its face to the other photos at intake',
    user_statement: "by the user's word",
  }
  return `the reference is this person ${reference.same_person_basis ? bases[reference.same_person_basis] : 'as intake recorded'}`
}

export function loadReference(store: Store, profile: Profile, referenceId: string): Promise<Image> {
  return loadPicture(store, profile, store.find('image_references', profile, referenceId)?.storage_ref ?? '')
}
