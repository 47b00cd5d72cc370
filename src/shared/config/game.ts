import * as z from 'zod'
import { field } from './fields'

export const catalogSchema = z.record(z.string(), z.unknown())

export const verifySchema = z.looseObject({
  slug: field(
    z.string().optional(),
    'Slug',
    "Names the baseline and capture folders. Default: the set's name in lower case.",
  ),
  baseline_dir: field(z.string().optional(), 'Baseline folder', 'Default: baselines/<slug>.', { path: 'folder' }),
  out_dir: field(z.string().optional(), 'Capture folder', "Default: the game's .game-cli/clothing-qa/<slug>.", {
    path: 'folder',
  }),
  clips: field(
    z.union([z.string(), z.array(z.string())]).optional(),
    'Clips',
    'The clips to capture, separated by spaces.',
  ),
  frames: field(z.number().int().positive().optional(), 'Frames', 'Frames to capture a clip.'),
})
