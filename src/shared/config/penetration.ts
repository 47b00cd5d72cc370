import * as z from 'zod'
import { band, clipChoice, count, field, paths, vec3 } from './fields'

const direction = z.union([
  z.enum(['front', 'back', 'left', 'right', 'up', 'down', '+x', '-x', '+y', '-y', '+z', '-z']),
  vec3,
])

const gapeSchema = z.looseObject({
  band_z: field(band, 'Heights', 'The skin that must stay covered, by height in the rest pose.', { unit: 'm' }),
  band_x: field(band.optional(), 'Across', 'Narrows the band from side to side.', { unit: 'm' }),
  band_y: field(band.optional(), 'Depth', 'Narrows the band from front (negative) to back.', { unit: 'm' }),
  facing: field(direction.optional(), 'Facing', 'Keeps only skin that faces this way.'),
  facing_min: field(
    z.number().min(-1).max(1).default(0.3),
    'Facing least',
    'The least cosine between skin and that direction.',
  ),
  ray_mm: field(z.number().positive().default(50), 'Reach', 'How far out from the skin to look for cloth.', {
    unit: 'mm',
  }),
  gap_mm: field(z.number().positive().default(25), 'Largest gap', 'Cloth farther than this does not cover.', {
    unit: 'mm',
  }),
  max_exposed_verts: field(
    count.optional(),
    'Exposed vertices',
    'The most that a frame may expose. Default: 0, or no limit when only the increase is limited.',
  ),
  max_exposed_delta: field(
    count.optional(),
    'Exposed increase',
    'The most that a frame may expose beyond the rest pose.',
  ),
  check_rest: field(z.boolean().default(false), 'Check at rest', 'Holds the rest pose to the limit too.'),
  parts: field(
    z.array(z.string()).optional(),
    'Cover',
    "The parts that count as cover. Default: the entry's own part.",
  ),
})
export type GapeConfig = z.infer<typeof gapeSchema>

const clipLimitsSchema = z.looseObject({
  max_verts: field(count.optional(), 'Vertices inside', 'Replaces max_verts in these clips.'),
  max_poke_cm2: field(z.number().min(0).optional(), 'Poke area', 'Replaces max_poke_cm2 in these clips.', {
    unit: 'cm²',
  }),
})

export const penetrationSchema = z.looseObject({
  max_verts: field(
    count.default(0),
    'Vertices inside',
    'The most cloth vertices that may be inside the body in a frame.',
  ),
  max_verts_rest: field(count.optional(), 'Vertices inside at rest', 'A separate limit for the rest pose.'),
  depth_mm: field(z.number().min(0).default(1), 'Depth', 'Cloth counts as inside when deeper than this.', {
    unit: 'mm',
  }),
  max_poke_cm2: field(
    z.number().min(0).optional(),
    'Poke area',
    'The most skin that may show through in a frame. Default: 1, plus the area of the allowed vertices.',
    { unit: 'cm²' },
  ),
  count: field(
    z.enum(['all', 'visible']).default('all'),
    'Count',
    'Count all cloth inside the body, or only where skin shows.',
    { labels: { all: 'All cloth inside the body', visible: 'Only where skin shows' } },
  ),
  clips: field(
    clipChoice.default(['Idle', 'Walk']),
    'Clips',
    'The clips to check, or "all" for every clip that the game plays.',
  ),
  skip_clips: field(
    z.array(z.string().min(1)).default([]),
    'Skipped clips',
    'Names or patterns, such as Swim_*, that "all" leaves out, here and in repair.',
  ),
  clip_limits: field(
    z.record(z.string().min(1), clipLimitsSchema).default({}),
    'Limits by clip',
    'Limits of their own for clips, by name or pattern. A name wins over a pattern.',
  ),
  frames_per_clip: field(
    z.union([z.number().int().min(1).max(10_000), z.literal('all')]).default(6),
    'Frames a clip',
    'Evenly spaced frames, or "all" for 30 a second.',
  ),
  anim_pack: field(paths.optional(), 'Clip packs', 'The files that hold the clips. Default: UAL1.glb and UAL2.glb.', {
    path: 'pack',
  }),
  clip_aliases: field(
    z.record(z.string(), z.string()).default({}),
    'Clip aliases',
    "Maps a short name to a pack's clip.",
  ),
  pose_source: field(
    z.enum(['auto', 'clips', 'synthetic', 'both']).default('auto'),
    'Poses',
    'Clips, extreme poses or both. By default it uses the extremes when no clip is found.',
    {
      labels: {
        auto: 'Clips, if there are any',
        clips: 'Clips',
        synthetic: 'Extreme poses',
        both: 'Clips and extreme poses',
      },
    },
  ),
  ignore_parts: field(z.array(z.string()).default([]), 'Ignored parts', 'Parts that the gates skip.'),
  max_render_frames: field(count.default(6), 'Pictures', 'The most failing frames to draw; 0 draws none.'),
  gape: field(z.record(z.string(), gapeSchema).default({}), 'Gape bands', 'Skin that must stay covered, by part.'),
})
export type PenetrationConfig = z.infer<typeof penetrationSchema>
