/** What `md.params`, `md.panels` and `md.seams` hold when the block is in our form. */
import * as z from 'zod'
import { BODY_PARTS, PANEL_SIDES } from '../pattern'
import { count, field } from './fields'
import type { TemplateName } from './md'

const metres = (title: string, description: string, least: number, most: number) =>
  field(z.number().min(least).max(most).optional(), title, description, { unit: 'm' })

const skirtLength = metres('Length', 'From the waist to the hem.', 0.15, 1.5)
const flare = field(z.number().min(1).max(3).optional(), 'Flare', "The hem's width over the hips'. 1 is straight.")
const ease = metres('Ease', "Room added to the body's girth.", 0, 0.4)
const waist = metres('Waist height', 'Where the top edge sits above the floor.', 0.2, 3)
const sleeve = metres('Sleeve', 'From the shoulder. 0 leaves the sleeves off.', 0, 0.8)
const neckDepth = metres('Neck depth', 'How far the neckline drops in front.', 0.04, 0.25)

/** Each template's parameters. One that is left out is worked out from the body. */
export const TEMPLATE_PARAMS = {
  skirt: z.strictObject({ length: skirtLength, flare, ease, waist_m: waist }),
  strip_skirt: z.strictObject({
    length: skirtLength,
    strands: field(z.number().int().min(8).max(120).optional(), 'Strands', 'How many hang from the waistband.'),
    band: metres('Waistband', 'Its depth.', 0.02, 0.12),
    waist_m: waist,
  }),
  bodice: z.strictObject({
    top_m: metres('Top edge', 'Its height above the floor.', 0.3, 3),
    bottom_m: metres('Bottom edge', 'Its height above the floor.', 0.2, 3),
    strap: metres('Straps', 'Their width.', 0.015, 0.06),
    ease,
  }),
  tshirt: z.strictObject({
    length: metres('Length', 'From the side of the neck to the hem.', 0.3, 1.2),
    sleeve,
    neck_depth: neckDepth,
    ease,
  }),
  dress: z.strictObject({ length: skirtLength, flare, sleeve, neck_depth: neckDepth, ease }),
  trousers: z.strictObject({
    length: metres('Length', 'From the waist to the hem.', 0.25, 1.5),
    flare: field(z.number().min(0.8).max(2).optional(), 'Flare', "The hem's width over the knee's."),
    ease,
    waist_m: waist,
  }),
  cape: z.strictObject({
    length: metres('Length', 'From the side of the neck to the hem.', 0.3, 1.8),
    flare: field(z.number().min(1).max(3).optional(), 'Flare', "The hem's width over the shoulders'."),
  }),
} satisfies Record<TemplateName, z.ZodObject>

export type TemplateParams<Name extends TemplateName> = z.infer<(typeof TEMPLATE_PARAMS)[Name]>

const point = z.tuple([z.number(), z.number()])
const edgeRef = z.tuple([z.string(), count])

const panelSchema = z.strictObject({
  outline: z.array(point),
  /** One or two Bezier control points for each curved edge, by edge number. */
  curves: z.record(z.string(), z.array(point).min(1).max(2)).default({}),
  /** The share of its length that each elastic edge is drawn in to, by edge number. */
  elastic: z.record(z.string(), z.number().min(0.3).max(1)).default({}),
  on: z.enum(BODY_PARTS),
  side: z.enum(PANEL_SIDES).default('front'),
  top_m: z.number().optional(),
  shift: z.number().default(0),
})
export type WrittenPanel = z.infer<typeof panelSchema>

export const writtenPatternSchema = z.object({
  panels: z.record(z.string(), panelSchema),
  seams: z
    .array(z.strictObject({ a: edgeRef, b: edgeRef, gather: z.boolean().optional(), flip: z.boolean().optional() }))
    .default([]),
})
