/** The wardrobe's state in words, for the app and the CLI alike. */
import { RULES } from './codes'
import type { ImageReference, PrimaryRole, Profile, Violation } from './records'

export const REQUIRED_ROLES: PrimaryRole[] = ['canonical_front', 'face_primary_1', 'face_primary_2']

export const ROLE_LABELS: Record<ImageReference['role'], string> = {
  canonical_front: 'Front',
  body_side: 'Side',
  body_back: 'Back',
  body_three_quarter: 'Three-quarter',
  face_primary_1: 'Face 1',
  face_primary_2: 'Face 2',
  supplemental: 'Extra',
}

/** Whether the user has yet to say that the photo shows this person, without eyewear. */
export function awaitsAnswer({ eyewear_detected, same_person_verified, quality_status }: ImageReference): boolean {
  return (eyewear_detected === 'uncertain' || !same_person_verified) && quality_status !== 'replace'
}

const hasSignsOfEyewear = ({ face_visible, nose_bridge_visible, eyes_visible }: ImageReference): boolean =>
  face_visible && !(nose_bridge_visible && eyes_visible)

/** Whether the picture shows signs of glasses that the user has not yet reviewed. */
export function seemsToShowEyewear(reference: ImageReference): boolean {
  return awaitsAnswer(reference) && reference.eyewear_detected === 'uncertain' && hasSignsOfEyewear(reference)
}

/** What the user should look for in a photo that awaits an answer. */
export function doubtsOf({ same_person_verified, eyewear_detected, obstruction_notes }: ImageReference): string[] {
  return [
    ...(same_person_verified ? [] : ['It shows no face to compare, so only you can tell who it is.']),
    ...(eyewear_detected === 'uncertain' ? obstruction_notes : []),
  ]
}

/** What a reference that passed rests on the user's word for. */
export function caveatOf(reference: ImageReference): string | undefined {
  const said = [
    reference.same_person_basis === 'user_statement' && 'the same person',
    reference.eyewear_basis === 'user_statement' &&
      (hasSignsOfEyewear(reference) ? 'no eyewear, though it shows signs of glasses' : 'no eyewear'),
  ].filter(Boolean)
  return said.length > 0 && reference.quality_status === 'pass' ? `By your word: ${said.join(', and ')}.` : undefined
}

export function nextStep({ next_action_stage, kind }: Profile, references: ImageReference[]): string {
  if (next_action_stage === 'create_outfit') return 'Choose items and try them on.'
  if (next_action_stage === 'try_on_eyewear') return 'Try on your eyewear, or build another outfit.'
  if (next_action_stage === 'add_wardrobe_items')
    return kind === 'character'
      ? 'Add an exported garment and approve it.'
      : 'Add a picture of a garment and approve it.'
  const missing = REQUIRED_ROLES.filter((role) => !references.some((reference) => reference.role === role))
  const unanswered = missing.filter((role) => references.some((one) => one.offered_role === role && awaitsAnswer(one)))
  const list = (roles: PrimaryRole[]): string => roles.map((role) => ROLE_LABELS[role]).join(', ')
  return unanswered.length > 0
    ? `Look at these photos and say whether they show eyewear: ${list(unanswered)}.`
    : `Add these photos, without eyewear: ${list(missing)}.`
}

export function describeViolation({ rule_id, evidence }: Violation): string {
  return `${RULES[rule_id]} (${rule_id}). ${evidence}`
}
