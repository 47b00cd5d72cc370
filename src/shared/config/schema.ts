/** The one schema of a garment's config. It gives the engine its types and defaults, and forms and docs their text. */
import * as z from 'zod'
import { bakeMapsSchema } from './bake'
import { characterSchema } from './character'
import { expectSchema } from './expect'
import { exportSchema } from './export'
import { field } from './fields'
import { catalogSchema, verifySchema } from './game'
import { mdSchema } from './md'
import { alignSchema, partSchema, skinSchema } from './parts'
import { qcSchema } from './qc'
import { refitSchema } from './refit'

export { QC_MODES, type QcMode } from './qc'

const MOST_INNER = 32

const gateSchema = z.looseObject({
  kind: field(
    z.enum(['plain', 'blender']).optional(),
    'Kind',
    "Whether the studio's gate runs in Python or in Blender.",
  ),
})

export const configSchema = z.looseObject({
  name: field(z.string().min(1), 'Name', "Names its folder under work/. Default: the config file's name."),
  extends: field(
    z.string().optional(),
    'Variant of',
    'The config that gives every value not set here, relative to configs/.',
  ),
  engine: field(
    z.enum(['builtin', 'studio']).optional(),
    'Engine',
    "The built-in engine, or the workspace's own Python scripts.",
    { labels: { builtin: 'Built in', studio: "The studio's scripts" } },
  ),
  source: field(z.string().optional(), 'Source', 'The garment mesh.', { path: 'mesh' }),
  body: field(z.string().min(1), 'Body', 'The skinned character that wears it.', { path: 'body' }),
  character: field(characterSchema.optional(), 'Character', 'Corrects what was worked out about the body.'),
  align: field(alignSchema.optional(), 'Alignment', 'Places the source on the body. Left out, it is worked out.'),
  refit: field(refitSchema.optional(), 'Refit', 'Fits a garment that was made for another body or in another pose.'),
  parts: field(z.record(z.string(), partSchema), 'Parts', 'The pieces of the garment, by name.'),
  wear_over: field(
    z.array(z.string().min(1)).max(MOST_INNER).optional(),
    'Worn over',
    'The garments under this one, which it must clear. Each is a config in configs/.',
  ),
  skin: field(skinSchema.prefault({}), 'Skinning', 'How the garment is bound to the skeleton.'),
  bake: field(z.boolean().default(false), 'Bake textures', "Keeps the dense mesh's folds and stitches, as textures."),
  bake_maps: field(bakeMapsSchema.optional(), 'Baked maps', 'Their size, and what becomes of a tiling weave.'),
  export: field(exportSchema.optional(), 'Export', 'Names and places the GLBs.'),
  md: field(mdSchema.optional(), 'Pattern', 'The sewing pattern and Marvelous Designer files.'),
  catalog: field(catalogSchema.optional(), 'Catalogue', "The garment's entry in the game."),
  expect: field(expectSchema.prefault({}), 'Checks', 'What counts as a defect. Each one that is added is checked.'),
  verify: field(verifySchema.optional(), 'In-game check', 'What G6 captures and compares.'),
  qc: field(qcSchema.optional(), 'QC modes', 'How hard light and deep QC look.'),
  gate_stop: field(
    z.boolean().optional(),
    'Stop at a failure',
    'Ends a run at the first failed gate. The QC mode decides unless qc.pin lists it.',
  ),
  gates: field(z.record(z.string(), gateSchema).optional(), 'Studio gates', "How the studio's own gates are run."),
})

/** A resolved config with its defaults filled in and its paths absolute. */
export type Config = z.infer<typeof configSchema>
