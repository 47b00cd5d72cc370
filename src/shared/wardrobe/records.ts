/** The wardrobe's stored records. Their field names are a public interface: the CLI prints them as they are. */
import type { PoseRef } from '../reports'
import type { GarmentRef, GarmentStatus } from '../status'
import type { Category } from './categories'
import type { FailureClass, Refusal, RuleId } from './codes'

export const VIEWS = ['front', 'side', 'back', 'three_quarter'] as const
export type View = (typeof VIEWS)[number]

export const SEASONS = ['spring', 'summer', 'autumn', 'winter'] as const
export const OCCASIONS = ['casual', 'work', 'formal', 'sport'] as const
export const FITS = ['slim', 'regular', 'loose'] as const
export const LENS_TYPES = ['clear', 'tinted', 'polarized', 'opaque', 'unknown'] as const

/** A character's references are renders of a body; a photo profile's are photographs. */
export type ProfileKind = 'character' | 'photo'
type MaskMode = 'explicit' | 'logical_localized'
type AddressForm = 'masculine' | 'feminine' | 'neutral'
export type NextActionStage = 'replace_reference' | 'add_wardrobe_items' | 'create_outfit' | 'try_on_eyewear'

/** The SHA-256 of a stored file. It names the content and is not a path. */
export type StorageRef = string

export interface Owned {
  user_id: string
  profile_id: string
}

export interface StylePreferences {
  /** Colour names, as in `colors.ts`. */
  liked_colors?: string[]
  avoided_colors?: string[]
  fit?: string
}

export interface Compliment {
  revision_id: string
  dominant_colors: string[]
  core_item_ids: string[]
  style_tags: string[]
  language: string
  address_form: AddressForm
  text: string
  created_at: string
}

export interface CharacterSource {
  body_ref: StorageRef
  /** The animation packs that poses come from. They are large, so they stay where they are. */
  anim_packs: string[]
  pose: PoseRef
}

export interface Profile extends Owned {
  kind: ProfileKind
  display_name: string
  active: boolean
  /** The front reference. It is empty until one has passed. */
  canonical_mockup_ref: StorageRef
  body_reference_ids: string[]
  face_reference_ids: string[]
  reference_mode: 'front_only' | 'multi_view'
  allowed_generation_views: View[]
  automatic_generation_views: View[]
  default_generation_view: View
  pose_lock_reference_id: string
  pose_lock_reference_ids_by_view: Partial<Record<View, string>>
  style_preferences: StylePreferences
  compliment_preferences: {
    address_form: AddressForm
    address_form_source: 'explicit_preference' | 'self_reference' | 'neutral_fallback'
    preferred_language: string | null
    preferred_dialect: string | null
  }
  last_compliment: Compliment | null
  reference_status: 'incomplete' | 'valid' | 'replacement_required'
  ready_for_outfit_generation: boolean
  ready_for_eyewear_try_on: boolean
  next_action_stage: NextActionStage
  guided_handoff_last_shown_at: string | null
  character: CharacterSource | null
  created_at: string
  updated_at: string
}

export const PRIMARY_ROLES = [
  'canonical_front',
  'body_side',
  'body_back',
  'body_three_quarter',
  'face_primary_1',
  'face_primary_2',
] as const
export type PrimaryRole = (typeof PRIMARY_ROLES)[number]

/** The role of the body reference that each view is edited from. */
export const ROLE_OF_VIEW: Record<View, PrimaryRole> = {
  front: 'canonical_front',
  side: 'body_side',
  back: 'body_back',
  three_quarter: 'body_three_quarter',
}

/** What intake saw in a picture. */
export interface ReferenceFindings {
  view: View | 'portrait' | 'other'
  same_person_verified: boolean
  full_body_verified: boolean
  face_visible: boolean
  eyewear_detected: boolean | 'uncertain'
  eyes_visible: boolean
  eyebrows_visible: boolean
  nose_bridge_visible: boolean
  temples_visible: boolean
  hairline_visible: boolean
  obstruction_notes: string[]
  /**
   * The reasons, other than eyewear, why the picture cannot be used, each as a sentence. It is empty for a usable
   * picture.
   */
  quality_reasons: string[]
  /** As `#rrggbb`, where they could be seen. */
  skin_color: string | null
  hair_color: string | null
}

export interface ImageReference extends Owned, ReferenceFindings {
  reference_id: string
  storage_ref: StorageRef
  role: PrimaryRole | 'supplemental'
  /** The role that the picture was offered for, which it holds only while it passes. */
  offered_role: PrimaryRole | 'supplemental'
  eyewear_free_verified: boolean
  /** What `eyewear_free_verified` rests on. It is absent for a character, and in records from before 0.3.0. */
  eyewear_basis?: 'user_statement' | 'seen_from_behind'
  /** What `same_person_verified` rests on, absent in the same cases. The first photo sets who the person is. */
  same_person_basis?: 'first_photo' | 'face_likeness' | 'user_statement'
  quality_status: 'pass' | 'replace' | 'supplemental_only'
  created_at: string
}

/** What the user says after looking at a photo. `confirmed` is this person, without eyewear. */
export const REFERENCE_ANSWERS = ['confirmed', 'eyewear', 'other_person'] as const

export interface EyewearDetails {
  frame_type: string | null
  frame_color: string | null
  lens_type: (typeof LENS_TYPES)[number] | null
  lens_tint: string | null
  dimensions: { frame_width_mm?: number } | null
}

/** One colour of an item as `#rrggbb`, and the share of the item that has it. */
export interface Swatch {
  hex: string
  share: number
}

/** How a character's garment sits on the body at rest. */
export interface GarmentCut {
  /** The heights of its highest and lowest cloth, in metres. */
  top: number
  hem: number
  /** The mean distance from the cloth to the skin. */
  ease_mm: number
}

/** The file that a character's item follows: when the file changes, the item takes its new content. */
export interface ItemSource {
  path: string
  sha256: string
  /** The garment and slot that export the file. */
  garment?: GarmentRef & { slot: string }
  /** When the item last took new content. Pictures from before then show an earlier export. */
  replaced_at?: string
}

export interface WardrobeItem extends Owned {
  item_id: string
  status: 'imported' | 'approved' | 'removed'
  name: string
  brand: string | null
  category: Category
  subcategory: string | null
  /** Colour names, the most used first. */
  colors: string[]
  material: string | null
  fit: string | null
  season: string[]
  occasion: string[]
  product_image_refs: StorageRef[]
  product_url: string | null
  source_store: string | null
  eyewear: EyewearDetails
  notes: string | null
  /** A character's item: the skinned GLB. */
  garment_ref: StorageRef | null
  /** The colours that were measured, the most used first. Items from before 0.3.0 get them when they are next worn. */
  swatches?: Swatch[]
  cut?: GarmentCut
  source?: ItemSource
  /** The state of the garment that exported the item, when the wardrobe last looked. */
  qc?: Pick<GarmentStatus, 'state' | 'detail'>
  /** The status that a removed item returns to. */
  status_before_removal?: 'imported' | 'approved'
  created_at: string
}

export const SCORE_WEIGHTS = {
  color: 25,
  skin_hair_harmony: 20,
  silhouette: 20,
  item_compatibility: 15,
  shoes_accessories: 10,
  season_occasion: 5,
  preferences: 5,
} as const
export type ScoreBreakdown = Record<keyof typeof SCORE_WEIGHTS, { points: number; max: number; reason: string }>

/** One view of a look. The views that one request made share a `look_id`. */
export interface Outfit extends Owned {
  outfit_id: string
  look_id: string
  /** The name that the user gave the look. */
  look_name?: string
  /** What the look was scored for. */
  setting?: { season?: (typeof SEASONS)[number]; occasion?: (typeof OCCASIONS)[number] }
  wardrobe_item_ids: string[]
  clean_base_reference_id: string
  clean_pre_eyewear_revision_id: string | null
  generation_view: View
  pose_lock_reference_id: string
  render_manifest_id: string
  /** The accepted revision on show, which is the latest unless the user chose another. It is empty while there is none. */
  current_revision_id: string
  score: number | null
  score_breakdown: ScoreBreakdown | null
  /** The faults of the current revision: skin through a garment, and garments through each other. */
  notes: string[]
  /** The same for earlier revisions, by their ids. */
  earlier_notes?: Record<string, string[]>
  /** Why the latest request for this view gave no image. */
  error: Refusal | null
  /** Which editor dressed it. */
  editor: ProfileKind
  created_at: string
}

export type EditScope = 'clothing' | 'footwear' | 'eyewear' | 'local_fix' | 'full_try_on'

export interface OutfitRevision extends Owned {
  revision_id: string
  outfit_id: string
  parent_revision_id: string | null
  render_manifest_id: string
  /** The stored image. It is empty for a quarantined candidate, whose pixels are never written to disk. */
  image_ref: StorageRef
  edit_scope: EditScope
  mask_mode: MaskMode
  approved_edit_mask_ref: StorageRef | null
  logical_edit_regions: string[]
  protected_attributes: string[]
  angle_pose_lock_passed: boolean
  identity_gate_passed: boolean
  verifier_status: 'pending' | 'pass' | 'repair_requested' | 'failed'
  render_status: 'staged' | 'render_allowed' | 'withheld'
  verification_run_ids: string[]
  repair_cycle_count: number
  candidate_status: 'staged' | 'quarantined' | 'accepted'
  failure_class: FailureClass | null
  structural_failure_signature: string | null
  quarantined_at: string | null
  qa_status: 'accepted' | 'rejected' | 'needs_fix'
  qa_findings: string[]
  created_at: string
}

export interface CapabilityGate {
  real_base_edit_supported: boolean
  explicit_masks_supported: boolean
  logical_localized_edit_supported: boolean
  protected_regions_enforceable: boolean
  failed_candidates_excludable: boolean
  output_cardinality_enforceable: boolean
}

export interface RenderManifest extends Owned {
  manifest_id: string
  parent_manifest_id: string | null
  /** Absent from manifests that were made before 0.3.0. */
  outfit_id?: string
  attempt: number
  base_reference_id: string
  base_view: View
  view_selection_reason: 'explicit' | 'default_front_only' | 'automatic_available_view'
  operation_mode: 'localized_edit'
  mask_mode: MaskMode
  /** `strict` is the last attempt after the same failure twice: tighter locality and less context. */
  locality: 'normal' | 'strict'
  /** Whether the mask holds the user's strokes. Any other mask is made afresh for a new attempt. */
  is_mask_brushed?: boolean
  requested_changes: { category: Category; wardrobe_item_id: string; target_region: string }[]
  inherited_base_items: { category: Category; description: string; action: 'preserve_exact' }[]
  protected_regions: string[]
  forbidden_additions: string[]
  approved_edit_mask_refs: StorageRef[]
  logical_edit_regions: string[]
  excluded_candidate_ids: string[]
  output: {
    image_count: 1
    panel_count: 1
    person_count: 1
    view_count: 1
    view: View
    collage: false
    text_overlay: false
  }
  capability_gate: CapabilityGate
  created_at: string
}

export interface Violation {
  rule_id: RuleId
  severity: 'blocking' | 'repairable'
  region: string
  /** What was seen, as a sentence for the user. */
  evidence: string
  repair_instruction: string | null
  permitted_mask_scope: string | null
}

export interface VerificationRun extends Owned {
  verification_run_id: string
  candidate_revision_id: string
  attempt: number
  verifier_skill: 'fashion-output-verifier'
  body_reference_id: string
  face_reference_ids: string[]
  wardrobe_item_ids: string[]
  approved_edit_mask_ref: StorageRef | null
  mask_mode: MaskMode
  logical_edit_regions: string[]
  verdict: 'pass' | 'repair' | 'fail'
  failure_class: FailureClass | null
  structural_failure_signature: string | null
  retry_source: 'last_compliant_candidate' | 'canonical_base' | 'none'
  identity_confidence: 'high' | 'insufficient'
  blocking_rule_ids: RuleId[]
  violations: Violation[]
  /** The checks that were really made, so that nothing more is claimed. */
  checked: string[]
  render_allowed: boolean
  created_at: string
}
