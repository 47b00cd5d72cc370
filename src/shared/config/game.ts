import * as z from 'zod'
import { field } from './fields'

const lines = z.union([z.string(), z.array(z.string())])

export const catalogSchema = z.looseObject({
  id: field(
    z.string().min(1).optional(),
    'Id',
    "The item's id in the game; with several slots, _<slot> is added. Default: <gender>_<set>_<slot> in lower case.",
  ),
  name: field(z.string().optional(), 'Display name', 'What players see. Default: the set and the slot.'),
  template: field(
    lines.optional(),
    'Add line',
    'C# for each slot. It may use {id}, {name}, {set}, {slot}, {gender}, {gender_index}, {file}, {dir} and {path}.',
  ),
  base_dir_template: field(lines.optional(), 'BaseDirFor case', 'C# for a new set, with the same placeholders.'),
  values: field(
    z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
    'Further placeholders',
    'Your own placeholders for the templates, by name.',
  ),
  slots: field(
    z.array(z.string()).optional(),
    'Known slots',
    'The slots that the game has. Default: its OutfitSlot enum, else a list of usual ones.',
  ),
  source: field(
    z.string().optional(),
    'Catalogue source',
    "The game's C# catalogue, which is only read. Default: the files that mention BaseDirFor.",
    { path: 'file' },
  ),
  wearer: field(z.string().optional(), 'Wearer', 'The GLB that wears it in the game. Default: body.', { path: 'body' }),
})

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
  clips: field(lines.optional(), 'Clips to capture', 'Their names, separated by spaces.'),
  frames: field(z.number().int().positive().optional(), 'Frames', 'The number of frames to capture in each clip.'),
  max_diff: field(
    z.number().min(0).max(1).optional(),
    'Changed share',
    "The share of a frame's pixels that may change when the game has no script of its own. Default: 0.0001.",
  ),
  timeout_s: field(
    z.number().positive().max(86_400).optional(),
    'Time limit',
    'How long the game may take over import, and over verify. Default: 600.',
    { unit: 's' },
  ),
})
