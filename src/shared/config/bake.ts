import * as z from 'zod'
import { field } from './fields'

export const bakeMapsSchema = z.looseObject({
  size: field(
    z.int().min(256).max(4096).optional(),
    'Size',
    "Pixels a side, rounded up to a power of two. Default: 1024, or more where the source's textures need it.",
  ),
  weave: field(
    z.enum(['keep', 'bake']).optional(),
    'Tiling weave',
    'A fine tiling weave keeps its own material, unless this is "bake", which blurs it and gains the folds.',
  ),
})
