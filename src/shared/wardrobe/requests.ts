/** What the app and the CLI may ask of the wardrobe, and what they get back. */
import * as z from 'zod'
import { CATEGORIES } from './categories'
import type { Refusal } from './codes'
import type { ProviderSettings } from './providers'
import {
  FITS,
  type ImageReference,
  LENS_TYPES,
  OCCASIONS,
  type Outfit,
  type OutfitRevision,
  type Profile,
  type RenderManifest,
  SEASONS,
  type VerificationRun,
  VIEWS,
  type View,
  type WardrobeItem,
} from './records'

export const idText = z.string().min(1).max(200)
export const nameText = z.string().trim().min(1, 'A name is needed.').max(200)
const words = z.array(z.string().trim().toLowerCase().min(1).max(40)).max(20)
const optionalText = z.string().trim().max(2000).nullable()
const ids = z.array(idText).max(50)
const categories = z.array(z.enum(CATEGORIES)).max(50)

/** A profile's id or name. Without it, the active profile is meant. */
const inProfile = z.object({ profile: idText.optional() })

export const profileChanges = z
  .object({
    name: nameText,
    liked_colors: words,
    avoided_colors: words,
    fit: z.enum(FITS).nullable(),
    /** A stance, or a clip and a time such as `Walk@0.4`. */
    pose: z.string().max(200),
  })
  .partial()
export type ProfileChanges = z.infer<typeof profileChanges>

export const itemDetails = z
  .object({
    name: nameText,
    category: z.enum(CATEGORIES),
    subcategory: optionalText,
    brand: optionalText,
    colors: words,
    material: optionalText,
    fit: z.enum(FITS).nullable(),
    season: z.array(z.enum(SEASONS)),
    occasion: z.array(z.enum(OCCASIONS)),
    product_url: optionalText,
    source_store: optionalText,
    notes: optionalText,
    frame_type: optionalText,
    frame_color: optionalText,
    lens_type: z.enum(LENS_TYPES).nullable(),
    lens_tint: optionalText,
    frame_width_mm: z.number().min(50).max(300),
  })
  .partial()
export type ItemDetails = z.infer<typeof itemDetails>

const setting = z.object({ season: z.enum(SEASONS), occasion: z.enum(OCCASIONS) }).partial()
export type Setting = z.infer<typeof setting>

/** A stroke of the mask brush. Points are shares of the picture's width and height; the radius, of its height. */
const strokeSchema = z.object({
  erases: z.boolean(),
  radius: z.number().positive().max(0.2),
  points: z
    .array(z.tuple([z.number().min(0).max(1), z.number().min(0).max(1)]))
    .min(1)
    .max(5000),
})
export type Stroke = z.infer<typeof strokeSchema>
export const strokeList = z.array(strokeSchema).max(500)

export const strokesByView = z.partialRecord(z.enum(VIEWS), strokeList)

export const tryOnRequest = inProfile.extend({
  ...setting.shape,
  itemIds: ids.optional(),
  /** A look whose items are worn too, but for those whose place another item takes. */
  fromLook: idText.optional(),
  /** Categories to fill with the approved item that scores best. */
  replace: categories.optional(),
  views: z.union([z.array(z.enum(VIEWS)).max(8), z.literal('all')]).optional(),
  /** The editor to use. The default is the profile's own kind. */
  editor: z.enum(['character', 'photo']).optional(),
  strokes: strokesByView.optional(),
})
export type TryOnRequest = z.infer<typeof tryOnRequest>

export const shuffleRequest = inProfile.extend({
  ...setting.shape,
  lockedIds: ids.optional(),
  /** The categories to fill. The default is a top and a bottom, or a dress. */
  categories: categories.optional(),
  count: z.number().int().min(1).max(100),
  seed: z.number().int().optional(),
})
export type ShuffleRequest = z.infer<typeof shuffleRequest>

export const exportRequest = inProfile.extend({
  id: idText.optional(),
  /** Which pictures to write: each view as it is shown (the default), or every allowed revision. */
  revisions: z.enum(['current', 'all']).optional(),
})

/** The most looks in one comparison. */
export const MOST_COMPARED = 4

/** One look gives its views side by side. Several give one view of each, by default the first that they all have. */
export const collageRequest = inProfile.extend({
  ids: z.array(idText).min(1).max(MOST_COMPARED),
  view: z.enum(VIEWS).optional(),
})

export const imageRequest = z.object({
  profile: idText,
  kind: z.enum(['reference', 'item', 'revision']),
  id: idText,
  maxSide: z.number().int().min(16).max(2048).optional(),
})
export type ImageRequest = z.infer<typeof imageRequest>

export interface Attempt {
  manifest: RenderManifest
  /** The revision and its verification are both absent when the editor gave no answer. */
  revision?: OutfitRevision
  verification_run?: VerificationRun
}

/** The views that one request made, each with all its attempts. */
export interface Look {
  look_id: string
  views: { outfit: Outfit; attempts: Attempt[] }[]
  /** The ids that the look's items have now. */
  itemIds: string[]
  /** The names of the items that have been exported again since a picture on show was drawn. */
  outdated: string[]
  /** A compliment, which appears only in the answer to the request that made the look. */
  compliment?: string
  /** Only in the answer to a request: the views that it named and the profile has no reference for. */
  warnings?: Refusal[]
}

export interface ProfileContents {
  profile: Profile
  references: ImageReference[]
  items: WardrobeItem[]
  /** The items that the user removed and can put back. */
  removedItems: WardrobeItem[]
  /** Every item's name by its id, removed ones included, since earlier looks name them. */
  itemNames: Record<string, string>
  /** The profile's outfits, newest first. */
  outfits: Outfit[]
}

export interface TryOnProgress {
  look_id?: string
  view: View
  attempt: number
  stage: 'editing' | 'verifying' | 'accepted' | 'quarantined'
  reason?: string
}

export interface EditorSetup {
  provider?: ProviderSettings
  /** Whether the user has agreed to send pictures to this provider at this address. */
  agreed: boolean
}

/** The most editor calls for one view, including a local repair. */
export const MAX_ATTEMPTS = 3

export const VIEW_LABELS: Record<View, string> = {
  front: 'Front',
  side: 'Side',
  back: 'Back',
  three_quarter: 'Three-quarter',
}
