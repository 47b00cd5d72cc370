/** The immutable description of one editor call, and the same in words for the editor. */
import { CATEGORIES, CATEGORY_FACTS, type Category, displaces } from '../../shared/wardrobe/categories'
import { WardrobeError } from '../../shared/wardrobe/codes'
import type { CapabilityGate, Outfit, RenderManifest, WardrobeItem } from '../../shared/wardrobe/records'
import type { Editor } from '../ports'
import { newId, now, ownerOf } from '../store/store'

/** Each protected region, and the categories that necessarily cover some of it. */
const PROTECTED: Record<string, Category[]> = {
  face: ['eyewear'],
  expression: [],
  hair: ['hat'],
  ears: ['hat', 'eyewear'],
  neck: ['scarf', 'jewelry'],
  'exposed skin': [],
  hands: ['gloves'],
  feet: ['footwear', 'socks'],
  'body shape': [],
  pose: [],
  background: [],
  'lighting and shadows': [],
  'camera and framing': [],
}

/** Refuses an editor that lacks a capability which a try-on needs, before anything is sent to it. */
export function passCapabilityGate({ capabilities }: Editor): CapabilityGate {
  const fix = 'Choose another editor or model.'
  if (!capabilities.real_base_edit_supported)
    throw new WardrobeError(
      'OUTFIT_LOCAL_EDIT_UNAVAILABLE',
      'This editor cannot start from the reference picture.',
      fix,
    )
  if (!capabilities.explicit_masks_supported && !capabilities.logical_localized_edit_supported)
    throw new WardrobeError('OUTFIT_RENDER_MODE_UNSAFE', 'This editor cannot keep an edit to one region.', fix)
  if (!capabilities.failed_candidates_excludable || !capabilities.output_cardinality_enforceable)
    throw new WardrobeError(
      'RENDER_PIPELINE_CONSTRAINT_FAILURE',
      'This editor cannot be held to one image from clean inputs.',
      fix,
    )
  // Whatever the editor does, only the masked area is pasted onto the base.
  return { ...capabilities, protected_regions_enforceable: true }
}

export interface ManifestFacts {
  outfit: Outfit
  items: WardrobeItem[]
  inherited: { category: Category; description: string }[]
  reason: RenderManifest['view_selection_reason']
  gate: CapabilityGate
  /** What earlier requests for this outfit left in quarantine. */
  excludedIds: string[]
  isBrushed?: boolean
}

export function firstManifest(facts: ManifestFacts): RenderManifest {
  const { outfit, items, inherited, reason, gate, excludedIds, isBrushed = false } = facts
  const isChanged = (category: Category): boolean => items.some((item) => displaces(item.category, category))
  const kept = inherited.filter(({ category }) => !isChanged(category))
  const changes = items.map(({ category, item_id }) => ({
    category,
    wardrobe_item_id: item_id,
    target_region: CATEGORY_FACTS[category].region,
  }))
  const view = outfit.generation_view
  return {
    manifest_id: newId('manifest'),
    parent_manifest_id: null,
    outfit_id: outfit.outfit_id,
    attempt: 1,
    ...ownerOf(outfit),
    base_reference_id: outfit.clean_base_reference_id,
    base_view: view,
    view_selection_reason: reason,
    operation_mode: 'localized_edit',
    mask_mode: gate.explicit_masks_supported ? 'explicit' : 'logical_localized',
    locality: 'normal',
    is_mask_brushed: isBrushed,
    requested_changes: changes,
    inherited_base_items: kept.map(({ category, description }) => ({
      category,
      description,
      action: 'preserve_exact',
    })),
    protected_regions: [
      ...Object.entries(PROTECTED).map(([region, coveredBy]) =>
        coveredBy.some(isChanged) ? `${region} where not covered` : region,
      ),
      ...kept.map(({ category }) => `existing ${category}`),
    ],
    forbidden_additions: CATEGORIES.filter((category) => !items.some((item) => item.category === category)),
    approved_edit_mask_refs: [],
    logical_edit_regions: changes.map((change) => change.target_region),
    excluded_candidate_ids: excludedIds,
    output: {
      image_count: 1,
      panel_count: 1,
      person_count: 1,
      view_count: 1,
      view,
      collage: false,
      text_overlay: false,
    },
    capability_gate: gate,
    created_at: now(),
  }
}

export function retryManifest(
  parent: RenderManifest,
  failedId: string,
  locality: RenderManifest['locality'],
): RenderManifest {
  return {
    ...parent,
    manifest_id: newId('manifest'),
    parent_manifest_id: parent.manifest_id,
    attempt: parent.attempt + 1,
    locality,
    excluded_candidate_ids: [...parent.excluded_candidate_ids, failedId],
    created_at: now(),
  }
}

/** `repair` is what to mend in a picture that already wears the items; `wish` is the same note, for a fresh start. */
export function instructionFor(
  manifest: RenderManifest,
  items: WardrobeItem[],
  { repair, wish }: { repair?: string; wish?: string },
): string {
  const changes = manifest.requested_changes.map(({ category, target_region }, index) => {
    const { name, colors, material } = items[index]
    const facts = [JSON.stringify(name), ...colors, material].filter(Boolean).join(', ')
    return `- ${target_region}: the ${category} in its own picture (${facts}), with its own colours, pattern and cut.`
  })
  const inherited = manifest.inherited_base_items.map(({ description }) => description)
  return [
    'Edit the first picture. Do not redraw or restage the person.',
    repair
      ? `Mend only this, and leave the rest of the clothing as it is: ${JSON.stringify(repair)}. The clothing is:`
      : 'Replace only this clothing:',
    ...changes,
    ...(wish ? [`Avoid this fault of an earlier try: ${JSON.stringify(wish)}.`] : []),
    manifest.mask_mode === 'explicit'
      ? 'Change nothing outside the mask.'
      : 'Change nothing outside the regions named above.',
    `Keep exactly as they are: ${[...manifest.protected_regions, ...inherited].join(', ')}.`,
    `Do not add or complete the outfit with any: ${manifest.forbidden_additions.join(', ')}.`,
    `Return one picture of one person in the same ${manifest.base_view.replace('_', '-')} view and framing, with no panels, collage or text.`,
    ...(manifest.locality === 'strict'
      ? ['Make the smallest edit that will do. Copy every other pixel from the first picture.']
      : []),
  ].join('\n')
}
