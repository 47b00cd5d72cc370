import type { Image } from '../../engine/core/image/image'
import { type ReferenceFindings, ROLE_OF_VIEW, VIEWS, type View } from '../../shared/wardrobe/records'
import { toHex } from '../perception/colour'
import { type Face, faceOf, findFaces } from '../perception/faces'
import { findPeople, type Person, torsoLength } from '../perception/people'
import type { ReferenceInspector } from '../ports'
import { type FaceSigns, readSigns } from './face-signs'
import { croppedParts, viewsOf } from './framing'
import { matchPerson } from './same-person'

/** In pixels. */
const LEAST = { torso: 80, faceOnBody: 32, portraitFace: 100 }
const MAX_YAW_DEGREES = 40
const VIEW_WORDS: Record<View, string> = {
  front: 'from the front',
  side: 'from the side',
  back: 'from behind',
  three_quarter: 'at three quarters',
}

export const inspectReference: ReferenceInspector = async ({ image, role, known }) => {
  const people = await findPeople(image, 'thorough')
  const faces = await findFaces(image)
  const person: Person | undefined = people[0]
  const ownFace = person && (await faceOf(image, person))
  const wanted = VIEWS.find((view) => ROLE_OF_VIEW[view] === role)
  const isWhole = person !== undefined && croppedParts(person, image).length === 0
  const views = person && (wanted || isWhole) ? viewsOf(person) : []
  const seen = wanted && views.includes(wanted) ? wanted : views[0]
  const isFromBehind = isWhole && seen === 'back'
  const face: Face | undefined = isFromBehind ? undefined : wanted ? ownFace : (faces[0] ?? ownFace)
  const signs = face && readSigns(image, face)

  const count = Math.max(people.length, faces.length)
  const match = count === 1 ? await matchPerson(image, face, known) : { isVerified: false }
  const reasons = [
    count === 0 && 'No person was found, upright, in the photo.',
    count > 1 && `The photo shows ${count} people, and a reference must show one.`,
    ...(count === 1 && wanted ? bodyReasons(image, person, face, wanted) : []),
    count === 1 && role.startsWith('face') && portraitReason(image, face),
    match.reason,
  ]
  return {
    view: isWhole ? seen : face ? 'portrait' : 'other',
    same_person_verified: match.isVerified,
    full_body_verified: isWhole,
    face_visible: face !== undefined,
    // Pixels cannot prove that there are no glasses, nor that there are: the user is asked wherever a face may show.
    eyewear_detected: isFromBehind ? false : 'uncertain',
    ...visibleFeatures(face, signs),
    quality_reasons: reasons.filter((reason) => typeof reason === 'string'),
    skin_color: signs ? toHex(signs.skin) : null,
    hair_color: signs ? toHex(signs.hair) : null,
  }
}

function bodyReasons(
  image: Image,
  person: Person | undefined,
  face: Face | undefined,
  wanted: View,
): (string | false)[] {
  const cropped = person ? croppedParts(person, image) : ['body']
  if (!person || cropped.length > 0) {
    return [
      `The whole body must be in the frame, and the photo cuts off the ${new Intl.ListFormat('en-GB').format(cropped)}.`,
    ]
  }
  const views = viewsOf(person)
  if (!views.includes(wanted))
    return [`The person is seen ${VIEW_WORDS[views[0]]}, and this photo must show them ${VIEW_WORDS[wanted]}.`]
  const needsFace = wanted === 'front'
  const isSmall =
    torsoLength(person) < LEAST.torso || (needsFace && face !== undefined && face.width < LEAST.faceOnBody)
  return [
    isSmall && 'The person is too small in the photo. Stand closer, or use a larger copy.',
    needsFace &&
      !(face && Math.abs(face.yawDegrees) < MAX_YAW_DEGREES) &&
      'The face cannot be seen. Look toward the camera.',
  ]
}

function portraitReason({ width, height }: Image, face: Face | undefined): string | false {
  if (!face) return 'No face can be seen in the photo.'
  if (face.width < LEAST.portraitFace)
    return `The face is ${Math.round(face.width)} pixels wide, and a face photo needs ${LEAST.portraitFace}.`
  if (face.points.some(({ x, y }) => x < 0 || y < 0 || x > width || y > height))
    return 'The photo cuts off part of the face.'
  return Math.abs(face.yawDegrees) > MAX_YAW_DEGREES && 'The face is turned too far. Look toward the camera.'
}

type Features = Pick<
  ReferenceFindings,
  'obstruction_notes' | `${'eyes' | 'eyebrows' | 'nose_bridge' | 'temples' | 'hairline'}_visible`
>

function visibleFeatures(face: Face | undefined, signs: FaceSigns | undefined): Features {
  const isClear = (...covers: (keyof FaceSigns)[]): boolean =>
    signs !== undefined && !covers.some((cover) => signs[cover])
  const notes = [
    signs?.hasBridge && 'An edge crosses the bridge of the nose: these may be glasses.',
    signs?.hasDarkEyes && 'The eyes are much darker than the cheeks: these may be sunglasses.',
    signs?.isForeheadCovered && 'Hair or a hat covers the hairline.',
    signs?.areBrowsCovered && 'Something covers the eyebrows.',
  ]
  return {
    eyes_visible: isClear('hasDarkEyes'),
    eyebrows_visible: isClear('areBrowsCovered'),
    nose_bridge_visible: isClear('hasBridge'),
    temples_visible: isClear('hasBridge', 'hasDarkEyes') && Math.abs(face?.yawDegrees ?? 0) < 20,
    hairline_visible: isClear('isForeheadCovered'),
    obstruction_notes: notes.filter((note) => typeof note === 'string'),
  }
}
