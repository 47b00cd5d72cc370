import type { Image } from '../../../engine/core/image/image'
import { WardrobeError } from '../../../shared/wardrobe/codes'
import type { EditRequest } from '../../ports'

/** What differs between providers. */
export interface ImageService {
  takesMask: boolean
  /** Must end soon after `signal` does. An error with a `status` is taken for an HTTP one. */
  edit(request: EditRequest, signal: AbortSignal): Promise<Image[]>
}

export function refusedBy(provider: string, why: string): WardrobeError {
  return new WardrobeError(
    'EDITOR_REFUSED',
    `${provider} declined to edit this photo.`,
    'Try another photo, item or editor.',
    why,
  )
}
