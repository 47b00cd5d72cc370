import * as z from 'zod'
import { field } from './fields'

export const exportSchema = z.looseObject({
  set: field(z.string().min(1), 'Set', 'The outfit that the garment belongs to.'),
  gender: field(z.string().min(1), 'Gender', "Female or Male: the first word of each GLB's name."),
  out_dir: field(z.string().min(1), 'Output folder', 'Where the GLBs are placed.', { path: 'folder' }),
})
