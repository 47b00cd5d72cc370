/** What the try-on loop asks of editors and of perception. None of them sees the store. */

import type { Image } from '../engine/core/image/image'
import type { Category } from '../shared/wardrobe/categories'
import type { FailureClass } from '../shared/wardrobe/codes'
import type {
  CapabilityGate,
  PrimaryRole,
  ProfileKind,
  ReferenceFindings,
  RenderManifest,
  View,
  Violation,
  WardrobeItem,
} from '../shared/wardrobe/records'

/** One byte a pixel, at the base's size: 0 is protected, 255 is edited, and values between blend. */
export interface Mask {
  width: number
  height: number
  data: Uint8Array
}

/** What masks and the verifier read of an item. */
export type NamedItem = Pick<WardrobeItem, 'item_id' | 'category' | 'name' | 'subcategory'>

export interface ItemInput<Item extends NamedItem = WardrobeItem> {
  item: Item
  /** Product pictures. For a character: the garment alone, from this view's camera, on a transparent ground. */
  images: Image[]
  /** The part of the mask that is this item's. */
  region: Mask
}

export interface EditRequest {
  manifest: RenderManifest
  /** The whole prompt, with the targets and the protected regions. */
  instruction: string
  base: Image
  /** An editor without explicit masks ignores it. */
  mask: Mask
  /** Empty on a strict attempt. */
  faces: Image[]
  items: ItemInput[]
  signal?: AbortSignal
}

export interface Editor {
  capabilities: Omit<CapabilityGate, 'protected_regions_enforceable'>
  /**
   * One call, never retried inside. Gives every image that came back (none and two are failed attempts), at any
   * size, with the editor's own padding cut off. A `WardrobeError` ends the view: `EDITOR_REFUSED` for a safety
   * refusal, `EDITOR_FAILED` for a rate limit, a bad key or a time-out. No message holds the key.
   */
  edit(request: EditRequest): Promise<Image[]>
}

export interface VerifyRequest {
  kind: ProfileKind
  /** A result that was made elsewhere has none. */
  manifest?: RenderManifest
  /** The clean base: the reference, or for eyewear and a fix the accepted revision. Never a failed candidate. */
  base: Image
  /** As the editor gave it, before any pasting. */
  candidate: Image
  mask: Mask
  /** For an eyewear try-on, one item of the category `eyewear`, whose region lies on the face. */
  items: ItemInput<NamedItem>[]
  signal?: AbortSignal
}

export interface ClassifiedViolation extends Violation {
  failure_class: FailureClass
}

export interface Inspection {
  /** None is a pass. Only a `LOCAL_ARTIFACT` is `repairable`. A repeat of a fault has the same `region`. */
  faults: ClassifiedViolation[]
  identity_confidence: 'high' | 'insufficient'
  /** What was really looked at, in a few words each. */
  checked: string[]
  /**
   * The candidate at the base's size and position; for a photo, only its new clothes, on the base. The loop pastes from
   * it, so a pass or a repair needs it.
   */
  aligned?: Image
  /** With a `LOCAL_ARTIFACT`: the small area to repair. */
  repairMask?: Mask
}

/** `verifier/verify.ts` exports `verifyCandidate`. A throw withholds the candidate. A character loads no model. */
export type Verifier = (request: VerifyRequest) => Promise<Inspection>

export interface PhotoMasks {
  /** A garment-only region for each category asked for, in the same order. */
  regions: Mask[]
  /** What the person can be seen to wear outside those regions. */
  inherited: { category: Category; description: string }[]
}

/** `masks/photo-masks.ts` exports `makePhotoMasks`. */
export type MaskMaker = (request: {
  base: Image
  items: Omit<ItemInput<NamedItem>, 'region'>[]
  signal?: AbortSignal
}) => Promise<PhotoMasks>

/** `masks/check-mask.ts` exports `photoMaskFault`: why a mask, brushed or not, is refused (the face, the whole person). */
export type MaskChecker = (request: {
  base: Image
  view: View
  mask: Mask
  categories: Category[]
}) => Promise<string | undefined>

/**
 * `intake/inspect-reference.ts` exports `inspectReference`. `known` holds the profile's front and face photos that passed,
 * faces first; with none, a picture that shows a face from the front sets who the person is.
 */
export type ReferenceInspector = (request: {
  image: Image
  role: PrimaryRole | 'supplemental'
  known: { image: Image; role: PrimaryRole }[]
}) => Promise<ReferenceFindings>

/**
 * `eyewear/composite.ts` exports `compositeEyewear`. `mask` is where the frames lie. With no face to fit them to, it
 * throws `EYEWEAR_TRY_ON_NOT_READY`.
 */
export type EyewearCompositor = (request: {
  base: Image
  item: WardrobeItem
  product: Image
}) => Promise<{ image: Image; mask: Mask }>
