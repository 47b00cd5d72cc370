import * as z from 'zod'
import { field } from './fields'

export const SWING_PRESETS = {
  cotton: { weight: 0.5, stiffness: 0.5 },
  silk: { weight: 0.1, stiffness: 0.15 },
  wool: { weight: 0.8, stiffness: 0.45 },
  leather: { weight: 0.9, stiffness: 0.85 },
  flax: { weight: 0.55, stiffness: 0.3 },
}
export type SwingPreset = keyof typeof SWING_PRESETS

const share = z.number().min(0).max(1).optional()

const swingBlock = z.strictObject({
  preset: field(
    z.enum(Object.keys(SWING_PRESETS) as SwingPreset[]).optional(),
    'Fabric',
    'Sets weight and stiffness. Default: cotton.',
  ),
  weight: field(share, 'Weight', 'From 0, which floats and trails, to 1, which falls fast.'),
  stiffness: field(share, 'Stiffness', 'From 0, which swings wide, to 1, which keeps its shape.'),
  free_below_m: field(
    z.number().positive().optional(),
    'Free below',
    'The height below which the cloth swings. Default: the hips, or the shoulders for a cape.',
    { unit: 'm' },
  ),
})

export const swingConfigSchema = z.union([z.boolean(), swingBlock])
export type SwingConfig = z.infer<typeof swingConfigSchema>

/** A part's `swing` with its preset and defaults filled in, or undefined if it does not swing. */
export function swingSettingsOf(
  config: SwingConfig | undefined,
): { weight: number; stiffness: number; line?: number } | undefined {
  if (!config) return undefined
  const { preset = 'cotton', weight, stiffness, free_below_m } = config === true ? swingBlock.parse({}) : config
  const fabric = SWING_PRESETS[preset]
  return { weight: weight ?? fabric.weight, stiffness: stiffness ?? fabric.stiffness, line: free_below_m }
}
