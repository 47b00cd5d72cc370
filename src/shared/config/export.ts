import * as z from 'zod'
import { field } from './fields'

export const exportSchema = z.looseObject({
  set: field(z.string().min(1), 'Set', 'The outfit that the garment belongs to.'),
  gender: field(z.string().min(1), 'Gender', "Female or Male: the first word of each GLB's name."),
  out_dir: field(z.string().min(1), 'Output folder', 'Where the GLBs are placed.', { path: 'folder' }),
  lods: field(
    z
      .array(z.number().gt(0).lt(1))
      .max(8)
      .refine(
        (shares) => shares.every((share, i) => i === 0 || share < shares[i - 1]),
        'each level must be smaller than the one before',
      )
      .optional(),
    'Levels of detail',
    'A further GLB for each share of the triangles, such as 0.5 and 0.25.',
  ),
  hide_body: field(
    z.boolean().optional(),
    'Hide covered skin',
    'Also exports the body without the skin that stays covered, and a mask of it.',
  ),
  hide_clips: field(
    z.array(z.string()).optional(),
    'More clips for hiding',
    "Hidden skin must stay covered in these too, besides the repair clips and the gate's.",
  ),
})
