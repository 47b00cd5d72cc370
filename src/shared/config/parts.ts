import * as z from 'zod'
import { band, clipChoice, count, field, paths, vec3 } from './fields'
import { swingConfigSchema } from './swing'

export const alignSchema = z.looseObject({
  scale_z: field(
    z.number().positive().default(1),
    'Scale',
    'Source units to metres, on all axes: 0.001 for millimetres.',
  ),
  scale_xy: field(z.number().positive().optional(), 'Width scale', 'Source units to metres for X and Y alone.'),
  up: field(z.enum(['y', 'z']).default('y'), 'Up axis', 'The axis that points up in the source file.'),
  rotate_z_deg: field(z.number().default(0), 'Turn', 'Turns the garment about the vertical axis.', { unit: '°' }),
  offset: field(vec3.default([0, 0, 0]), 'Offset', 'Moves the garment after scaling and turning.', { unit: 'm' }),
})
export type AlignConfig = z.infer<typeof alignSchema>

const regionSchema = z.looseObject({
  band_z: field(band.optional(), 'Heights', 'From its bottom to its top, in the rest pose.', { unit: 'm' }),
  band_x: field(band.optional(), 'Across', "From the character's right (negative) to its left.", { unit: 'm' }),
  band_y: field(band.optional(), 'Depth', 'From front (negative) to back.', { unit: 'm' }),
})
export type Region = z.infer<typeof regionSchema>

export const partSchema = z.looseObject({
  type: field(
    z.enum(['cloth', 'bodyshell']).default('cloth'),
    'Type',
    'Cloth from the source, or a band cut from the body.',
    { labels: { cloth: 'Cloth', bodyshell: 'Cut from the body' } },
  ),
  islands: field(
    z.array(count).optional(),
    'Islands',
    "The source's separate pieces, by number. With no islands or groups, all that is left.",
  ),
  groups: field(
    z.array(z.string()).optional(),
    'Groups',
    'Group or material names in the source; * and ? match any text.',
  ),
  slot: field(z.string().min(1).default('Body'), 'Slot', 'Where the game wears it. Parts in one slot share a file.'),
  texture: field(z.string().optional(), 'Texture', "Replaces the source's base colour.", { path: 'image' }),
  tris: field(z.number().int().positive().optional(), 'Triangles', 'How many triangles the game gets.'),
  offset_mm: field(z.number().min(0).max(100).default(4), 'Gap to skin', 'The least room between cloth and skin.', {
    unit: 'mm',
  }),
  layer: field(z.number().int().default(0), 'Layer', 'Higher layers are kept outside lower ones.'),
  weights: field(
    z
      .string()
      .regex(/^(auto|source|surface|skirt|rigid:.+)$/, 'must be auto, source, surface, skirt or rigid:<bone>')
      .default('auto'),
    'Weights',
    "How it follows the body: auto, surface (the nearest skin), skirt (both legs), source (the mesh's own) or rigid: and a bone.",
  ),
  replaces_skin: field(
    z.boolean().optional(),
    'Replaces skin',
    'For an outfit with hands or skin of its own. It keeps its shape, and the body is exported without what it covers.',
  ),
  swing: field(
    swingConfigSchema.optional(),
    'Swing',
    'Lets a skirt, strands or a cape swing, on bones that the Godot add-on moves.',
  ),
  exclude_bones: field(
    z.array(z.string()).default([]),
    'Excluded bones',
    'Bones that must not move this part; * and ? match any text.',
  ),
  lock: field(
    z.array(regionSchema).default([]),
    'Locked regions',
    'Where repair changes nothing. An empty region is the whole part.',
  ),
  band_z: field(band.optional(), 'Band', 'For a bodyshell: the heights to cut from the body.', { unit: 'm' }),
})
export type PartConfig = z.infer<typeof partSchema>

export const skinSchema = z.looseObject({
  repair: field(
    z.boolean().default(true),
    'Repair',
    'Nudges cloth and weights so that the body stays covered in motion.',
  ),
  correctives: field(
    z.boolean().default(false),
    'Corrective shapes',
    'Morph targets that keep the body covered in every clip. The Godot add-on plays them.',
  ),
  sliders: field(
    z.union([z.array(z.string()), z.boolean()]).default(true),
    'Body sliders',
    "The body's morph targets that the garment follows: a list, false, or true for all that move skin under it.",
  ),
  anim_pack: field(
    paths.optional(),
    'Clip packs',
    "Where the clips for repair and shapes come from. Default: the gate's packs.",
    {
      path: 'pack',
    },
  ),
  repair_clips: field(
    clipChoice.default(['Idle', 'Walk', 'Dance']),
    'Repair clips',
    'The clips to repair against, or "all".',
  ),
  max_shift_mm: field(z.number().min(0).max(100).default(15), 'Largest shift', 'How far repair may move cloth.', {
    unit: 'mm',
  }),
})
