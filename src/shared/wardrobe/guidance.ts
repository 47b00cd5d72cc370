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

export function awaitsEyewearAnswer(reference: ImageReference): boolean {
  return reference.eyewear_detected === 'uncertain' && reference.quality_status !== 'replace'
}

/** Whether the picture shows signs of glasses that the user has not yet reviewed. */
export function seemsToShowEyewear(reference: ImageReference): boolean {
  const { face_visible, nose_bridge_visible, eyes_visible } = reference
  return awaitsEyewearAnswer(reference) && face_visible && !(nose_bridge_visible && eyes_visible)
}

/** What a reference that passed could not be checked for. */
export function caveatOf({ same_person_verified, quality_status }: ImageReference): string | undefined {
  if (same_person_verified || quality_status !== 'pass') return undefined
  return 'It shows no face to compare, so make sure that it is the same person.'
}

export function nextStep({ next_action_stage, kind }: Profile, references: ImageReference[]): string {
  if (next_action_stage === 'create_outfit') return 'Choose items and try them on.'
  if (next_action_stage === 'try_on_eyewear') return 'Try on your eyewear, or build another outfit.'
  if (next_action_stage === 'add_wardrobe_items')
    return kind === 'character'
      ? 'Add an exported garment and approve it.'
      : 'Add a picture of a garment and approve it.'
  const missing = REQUIRED_ROLES.filter((role) => !references.some((reference) => reference.role === role))
  const unanswered = missing.filter((role) =>
    references.some((one) => one.offered_role === role && awaitsEyewearAnswer(one)),
  )
  const list = (roles: PrimaryRole[]): string => roles.map((role) => ROLE_LABELS[role]).join(', ')
  return unanswered.length > 0
    ? `Look at these photos and say whether they show eyewear: ${list(unanswered)}.`
    : `Add these photos, without eyewear: ${list(missing)}.`
}

export function describeViolation({ rule_id, evidence }: Violation): string {
  return `${RULES[rule_id]} (${rule_id}). ${evidence}`
}
