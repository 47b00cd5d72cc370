import * as z from 'zod'
import { band, field } from './fields'

/** The height of the avatar in a snapshot that says nothing of it. */
export const DEFAULT_HEIGHT_M = 1.777

const inMetres = { unit: 'm' }
const inPixels = { unit: 'px' }
const byte = z.number().min(0).max(255)
const share = z.number().gt(0).max(1)
const height = z.union([z.number(), z.string()])
const tolerance = z.number().min(0)

const bandSchema = z
  .looseObject({
    top_m: field(height.optional(), 'Top', "The upper edge's height above the soles, or a landmark's name.", inMetres),
    bottom_m: field(height.optional(), 'Bottom', "The lower edge's height, or a landmark's name.", inMetres),
    tol_m: field(tolerance.default(0.03), 'Tolerance', 'How far either edge may be from its height.', inMetres),
    top_tol_m: field(tolerance.optional(), 'Top tolerance', 'In place of tol_m, for the upper edge.', inMetres),
    bottom_tol_m: field(tolerance.optional(), 'Bottom tolerance', 'In place of tol_m, for the lower edge.', inMetres),
    from: field(
      z.enum(['cover', 'extent']).default('cover'),
      'Measured from',
      'cover is the band proper; extent takes in straps, ties and fringes.',
    ),
    band_index: field(
      z.number().int().optional(),
      'Band number',
      'Which stretch of cloth, from 0 at the top or -1 at the bottom. Left out, the nearest.',
    ),
  })
  .refine((edges) => edges.top_m !== undefined || edges.bottom_m !== undefined, 'a band needs top_m, bottom_m or both')
  .refine(
    ({ top_m, bottom_m }) => typeof top_m !== 'number' || typeof bottom_m !== 'number' || top_m > bottom_m,
    'top_m must be above bottom_m',
  )

export const bandsSchema = z.record(z.string(), bandSchema)

export const MASK_MODES = ['auto', 'colors', 'sat'] as const

const maskSchema = z.looseObject({
  mode: field(
    z.enum(MASK_MODES).optional(),
    'Mode',
    'Cloth is what is not skin (auto), has a listed colour, or is vivid (sat). Left out: colors if any, else auto.',
  ),
  colors: field(z.array(z.tuple([byte, byte, byte])).default([]), 'Colours', "The cloth's red, green and blue."),
  tol: field(byte.default(30), 'Colour tolerance', 'How far each channel may be from a listed colour.'),
  shade: field(
    z.number().min(0).max(0.9).default(0.4),
    'Shade',
    'How much darker a listed colour may be in shadow; 0 matches it as it stands.',
  ),
  min_sat: field(share.default(0.6), 'Least saturation', 'In sat mode, cloth is at least this vivid.'),
})

const metresPerPixel = z.number().positive().max(0.1)

const scaleSchema = z.looseObject({
  m_per_px: field(metresPerPixel.optional(), 'Pixel size', 'The height of one row of pixels.', inMetres),
  top_px: field(z.number().optional(), 'Crown row', 'Where the top of the head is, from the top.', inPixels),
  floor_px: field(z.number().optional(), 'Floor row', 'Where the soles are, from the top.', inPixels),
})

export const drapeCheckSchema = z.looseObject({
  snapshot: field(z.string().optional(), 'Snapshot', 'The picture to measure, in place of md.snapshot.', {
    path: 'image',
  }),
  height_m: field(
    z.number().positive().optional(),
    'Avatar height',
    `From soles to crown. Left out: the body's own on a snapshot that drape drew, else ${DEFAULT_HEIGHT_M}.`,
    inMetres,
  ),
  landmarks: field(
    z.record(z.string(), z.number()).default({}),
    'Landmarks',
    'Named heights. Bands may use the names, and each edge is reported against the nearest.',
    inMetres,
  ),
  min_row_cover: field(share.default(0.4), 'Cover', "The share of the body's width that a band covers."),
  min_row_extent: field(share.default(0.05), 'Extent', 'The share that counts as any cloth at all.'),
  scale: field(
    z.union([scaleSchema, metresPerPixel]).optional(),
    'Scale',
    "Overrides what the avatar's outline gives. A bare number is m_per_px.",
  ),
  z_range: field(band.optional(), 'Heights', 'Cloth outside these heights is ignored.', inMetres),
  mask: field(maskSchema.prefault({}), 'Mask', 'Which pixels are cloth.'),
})

export type BandsConfig = z.infer<typeof bandsSchema>
export type DrapeCheckConfig = z.infer<typeof drapeCheckSchema>
export type MaskConfig = DrapeCheckConfig['mask']

export function maskMode({ mode, colors }: MaskConfig): (typeof MASK_MODES)[number] {
  return mode ?? (colors.length > 0 ? 'colors' : 'auto')
}
