import { InputError, type Problem } from '../errors'

export const RULES = {
  'OUTFIT-R001': 'The reference must be the base',
  'OUTFIT-R002': 'Only the chosen clothing may change',
  'OUTFIT-R003': 'The face must not change',
  'OUTFIT-R004': 'The body must not change',
  'OUTFIT-R005': 'The pose must not change',
  'OUTFIT-R006': 'The camera and framing must not change',
  'OUTFIT-R007': 'Only approved items may appear',
  'OUTFIT-R008': 'What is already worn must stay',
  'OUTFIT-R009': 'One view to an image',
  'OUTFIT-R010': 'No collage, second person or text',
  'OUTFIT-R011': 'Failed candidates stay in quarantine',
  'OUTFIT-R012': 'Nothing is added to complete the outfit',
} as const
export type RuleId = keyof typeof RULES

/** The classes of failure, the gravest first. A candidate with several faults gets the earliest class. */
export const FAILURE_CLASSES = [
  'GENERATION_MODE_FAILURE',
  'COLLAGE_OR_EXTRA_VIEW',
  'CAMERA_DRIFT',
  'IDENTITY_DRIFT',
  'POSE_DRIFT',
  'UNAPPROVED_ITEM',
  'GARMENT_FIDELITY',
  'LOCAL_ARTIFACT',
] as const
export type FailureClass = (typeof FAILURE_CLASSES)[number]

export type ErrorCode =
  | 'OUTFIT_LOCAL_EDIT_UNAVAILABLE'
  | 'WARDROBE_CATEGORY_MISSING'
  | 'OUTPUT_VERIFICATION_FAILED'
  | 'REFERENCE_REJECTED_EYEWEAR'
  | 'REFERENCE_VIEW_NOT_AVAILABLE'
  | 'EYEWEAR_TRY_ON_NOT_READY'
  | 'EYEWEAR_IDENTITY_QA_FAILED'
  | 'IDENTITY_PRESERVATION_FAILED'
  | 'ANGLE_POSE_LOCK_FAILED'
  | 'OUTFIT_RENDER_MODE_UNSAFE'
  | 'RENDER_PIPELINE_CONSTRAINT_FAILURE'
  | 'VERIFIER_INPUT_MISSING'
  | 'VERIFIER_VISUAL_INSPECTION_UNAVAILABLE'
  | 'REFERENCE_REJECTED'
  | 'WARDROBE_ITEM_NOT_APPROVED'
  | 'PROVIDER_CONSENT_REQUIRED'
  | 'EDITOR_REFUSED'
  | 'EDITOR_FAILED'

export interface Refusal extends Problem {
  code: ErrorCode
  /** With `OUTPUT_VERIFICATION_FAILED`: the lock that the last candidate broke, if it broke one. */
  cause_code?: 'IDENTITY_PRESERVATION_FAILED' | 'ANGLE_POSE_LOCK_FAILED'
  /** What the editor's service or the network said, in its own words. */
  details?: string
}

export const codesOf = ({ code, cause_code }: Partial<Refusal>): string => [code, cause_code].filter(Boolean).join(', ')

/** A controlled failure. Its code travels in the problem, so it survives the trip from a worker. */
export class WardrobeError extends InputError {
  readonly refusal: Refusal

  constructor(code: ErrorCode, message: string, fix?: string, details?: string) {
    const refusal = { code, message, fix, details }
    // The code goes in `place`, so that whatever prints a problem prints the code before it.
    super({ ...refusal, place: code })
    this.refusal = refusal
  }
}
