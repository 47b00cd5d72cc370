/** QC modes change how hard the gates look, never what counts as a defect. */
import * as z from 'zod'
import { field } from './fields'
import { verifySchema } from './game'
import type { Json } from './json'
import { penetrationSchema } from './penetration'

export const QC_MODES = ['light', 'deep'] as const
export type QcMode = (typeof QC_MODES)[number]

/** The only keys that a profile may set, with each mode's value. Packs are file names, still to be looked for. */
export const QC_PROFILES = {
  'expect.penetration.clips': { light: ['Walk'], deep: ['Idle', 'Walk', 'Dance'] },
  'expect.penetration.frames_per_clip': { light: 2, deep: 8 },
  'expect.penetration.anim_pack': { light: ['UAL2.glb'], deep: ['UAL1.glb', 'UAL2.glb'] },
  'expect.penetration.pose_source': { light: 'auto', deep: 'both' },
  'expect.penetration.max_render_frames': { light: 2, deep: 12 },
  'verify.clips': { light: 'Walk', deep: 'Idle Walk Dance' },
  'verify.frames': { light: 1, deep: 3 },
  gate_stop: { light: false, deep: true },
} satisfies Record<string, Record<QcMode, Json>>

export type ProfileKey = keyof typeof QC_PROFILES
export const PROFILE_KEYS = Object.keys(QC_PROFILES) as ProfileKey[]

/** In `qc.pin`, a bare name is short for one under `expect.penetration`. */
export function shortPin(key: ProfileKey): string {
  return key.replace('expect.penetration.', '')
}

/** The key that an entry of `qc.pin` stands for. */
export function pinnedKey(pin: string): ProfileKey | undefined {
  return PROFILE_KEYS.find((key) => key === pin || shortPin(key) === pin)
}

/** `_resolved.qc_mode`: how hard a run looked, and why. */
export const qcModeRecordSchema = z.object({
  mode: z.enum(QC_MODES).default('light'),
  source: z.string().default('default'),
  gate_stop: z.boolean().default(false),
  gate_stop_source: z.string().default('profile'),
  applied: z.record(z.string(), z.custom<Json>()).default({}),
  pinned: z.array(z.string()).default([]),
  notes: z.array(z.string()).default([]),
})
export type QcModeRecord = z.infer<typeof qcModeRecordSchema>

/** The same key with no default, since a profile that leaves it out keeps the mode's own value. */
function withoutDefault<T extends z.ZodType>(schema: z.ZodDefault<T>): z.ZodOptional<T> {
  return schema
    .unwrap()
    .optional()
    .meta({ ...schema.meta() })
}

const { clips, frames_per_clip, anim_pack, pose_source, max_render_frames } = penetrationSchema.shape

const sweepSchema = z.looseObject({
  clips: withoutDefault(clips),
  frames_per_clip: withoutDefault(frames_per_clip),
  anim_pack,
  pose_source: withoutDefault(pose_source),
  max_render_frames: withoutDefault(max_render_frames),
})

const profileSchema = z.looseObject({
  gate_stop: field(z.boolean().optional(), 'Stop at a failure', 'Ends a run in this mode at the first failed gate.'),
  expect: field(
    z.looseObject({ penetration: field(sweepSchema.optional(), 'Poses', 'The poses that G5 tries.') }).optional(),
    'Checks',
    'How hard the gates look in this mode.',
  ),
  verify: field(
    verifySchema.pick({ clips: true, frames: true }).optional(),
    'In-game check',
    'What G6 captures in this mode.',
  ),
})

export const qcSchema = z.looseObject({
  default_mode: field(z.enum(QC_MODES).optional(), 'Default mode', 'The QC mode when none is asked for.'),
  pin: field(
    z.array(z.string()).default([]),
    'Same in both modes',
    'Keys that keep their own value in light and deep QC.',
  ),
  light: field(profileSchema.optional(), 'Light QC', 'Changes how hard light QC looks.'),
  deep: field(profileSchema.optional(), 'Deep QC', 'Changes how hard deep QC looks.'),
})
