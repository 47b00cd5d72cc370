import * as z from 'zod'
import { field } from './fields'

export const refitSchema = z.looseObject({
  from_body: field(
    z.string().min(1).optional(),
    'Made for',
    'The skinned body that the garment fits. Left out, its avatar and pose are worked out from the cloth.',
    { path: 'body' },
  ),
  size: field(
    z.number().min(0.7).max(1.4).default(1),
    'Size',
    'Scales the garment from the size that the refit found.',
  ),
  lift_mm: field(
    z.number().min(-300).max(300).default(0),
    'Lift',
    'Raises the garment above the height that the refit found.',
    {
      unit: 'mm',
    },
  ),
})
export type RefitConfig = z.infer<typeof refitSchema>
