import * as z from 'zod'
import { bandsSchema, drapeCheckSchema } from './drape-check'
import { count, field, range } from './fields'
import { penetrationSchema } from './penetration'

const inSourceUnits = { unit: 'source units' }

const islandSchema = z.looseObject({
  verts: field(range.optional(), 'Vertices', "The island's vertex count."),
  tris: field(range.optional(), 'Island size', "The island's triangle count."),
  z: field(range.optional(), 'Heights', 'The whole island lies within these heights.', inSourceUnits),
  z_min: field(range.optional(), 'Bottom', "The island's lowest point.", inSourceUnits),
  z_max: field(range.optional(), 'Top', "The island's highest point.", inSourceUnits),
  z_span: field(range.optional(), 'Height', 'From its lowest point to its highest.', inSourceUnits),
  area: field(range.optional(), 'Area', "The island's area.", { unit: 'source units²' }),
  x: field(range.optional(), 'Across', 'The whole island lies within this stretch from side to side.', inSourceUnits),
})

const islandsSchema = z.looseObject({
  count: field(range.optional(), 'Count', 'How many islands the source has.'),
  max_stray_verts: field(
    count.optional(),
    'Stray vertices',
    'The most vertices that no face uses. A file that is cut short has many.',
  ),
  require_all_mapped: field(
    z.boolean().default(false),
    'Leave no island out',
    'Fails when no part takes a sizeable island.',
  ),
  mapped: field(
    z.record(z.string(), islandSchema).default({}),
    'Islands',
    'By island number, or by a one-island part.',
  ),
})

const budgetSchema = z.looseObject({
  tris: field(z.number().int().positive().optional(), 'Budget', 'The most triangles that the part may have.'),
  min_iou: field(
    z.number().min(0).max(1).optional(),
    'Outline',
    'The least overlap of its outline before and after it is reduced, from 0 to 1.',
  ),
})

const area = z.number().min(0)

const lodsSchema = z.looseObject({
  max_poke_cm2: field(
    z.union([area, z.array(area).min(1)]).optional(),
    'Poke area',
    "The most skin that may show in a frame, for all levels or for each. Default: the garment's max_poke_cm2 or 1, plus 2 divided by the level's share.",
    { unit: 'cm²' },
  ),
})

export const likenessSchema = z.looseObject({
  max_bend: field(
    z.number().min(1).default(1.8),
    'Bend',
    'The most that refit and fit may stretch or squeeze a palm-sized patch, as a factor of length.',
  ),
  max_lost_pieces: field(
    count.default(0),
    'Lost pieces',
    'The most beads, strands or other pieces that may vanish without being baked in.',
  ),
  max_floating_pieces: field(
    count.default(0),
    'Floating pieces',
    'The most small pieces that may come away from the cloth.',
  ),
  max_picture_difference: field(
    z.number().min(0).max(1).default(0.04),
    'Picture difference',
    'The most that shaded pictures of the dense and the reduced mesh may differ, from 0 to 1.',
  ),
})

export const expectSchema = z.looseObject({
  islands: field(islandsSchema.optional(), 'Source pieces (G2)', 'The islands that the source must have.'),
  penetration: field(
    penetrationSchema.optional(),
    'Fit at rest and in motion (G3, G5)',
    'Limits on cloth inside the body.',
  ),
  budget: field(
    z.record(z.string(), budgetSchema).optional(),
    'Triangles and outline',
    'Limits on each part once it is reduced.',
  ),
  likeness: field(
    likenessSchema.optional(),
    'Likeness to the source',
    'Limits on how far the garment may differ from its source.',
  ),
  lods: field(lodsSchema.optional(), 'Levels of detail', 'Limits on skin that shows through each level.'),
  bands: field(bandsSchema.optional(), 'Drape placement (G1)', "Where the draped garment's edges must lie."),
  drape: field(drapeCheckSchema.optional(), 'Drape measurement', 'How G1 reads the snapshot.'),
})
