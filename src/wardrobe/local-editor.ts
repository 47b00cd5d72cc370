import type { Image } from '../engine/core/image/image'
import { pasteMasked } from './pixels'
import type { Editor } from './ports'

/** An editor for a picture that this program drew or composed. It lays the masked part over the base. */
export function localEditor(drawn: Image): Editor {
  return {
    capabilities: {
      real_base_edit_supported: true,
      explicit_masks_supported: true,
      logical_localized_edit_supported: false,
      failed_candidates_excludable: true,
      output_cardinality_enforceable: true,
    },
    edit: async ({ base, mask }) => [pasteMasked(base, drawn, mask)],
  }
}
