import type { Compliment, Profile, WardrobeItem } from '../../shared/wardrobe/records'
import { now } from '../store/store'
import { isCore } from './score'

const differ = (a: string[], b: string[]): boolean => a.toSorted().join() !== b.toSorted().join()

/** One short compliment for a first look, or one whose palette and core garments, or whose shape, have changed. */
export function complimentFor(
  profile: Profile,
  items: WardrobeItem[],
  revisionId: string,
  occasion?: string,
): Compliment | undefined {
  const core = items.filter(isCore)
  const colors = [...new Set(core.flatMap((item) => item.colors.slice(0, 1)))]
  const coreIds = core.map((item) => item.item_id)
  const tags = [
    ...core.map(({ category, fit }) => [fit, category].filter(Boolean).join(' ')),
    ...(occasion ? [occasion] : []),
  ]
  const last = profile.last_compliment
  const hasChanged =
    !last ||
    (core.length > 0 &&
      (differ(last.style_tags, tags) || (differ(last.dominant_colors, colors) && differ(last.core_item_ids, coreIds))))
  if (!hasChanged) return undefined
  return {
    revision_id: revisionId,
    dominant_colors: colors,
    core_item_ids: coreIds,
    style_tags: tags,
    language: 'en',
    address_form: 'neutral',
    text: wording(colors),
    created_at: now(),
  }
}

function wording([first, second]: string[]): string {
  if (second) return `The ${first} and the ${second} make a good pair.`
  return first ? `That ${first} makes a clean, confident look.` : 'A nice finishing touch.'
}
