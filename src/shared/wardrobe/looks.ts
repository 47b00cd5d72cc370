/** How a look is named and summed up, for the app and the CLI alike. */
import type { ErrorCode } from './codes'
import type { Outfit, OutfitRevision, ScoreBreakdown } from './records'
import type { Attempt } from './requests'

/** Only a picture that the verifier judged is `withheld`. A `failed` view got none from the editor. */
export type LookViewState = 'verified' | 'clipping' | 'withheld' | 'declined' | 'failed' | 'unfinished'

export const VIEW_STATE_WORDS: Record<LookViewState, string> = {
  verified: 'Verified',
  clipping: 'Clipping',
  withheld: 'Withheld',
  declined: 'Declined',
  failed: 'Editor failed',
  unfinished: 'Unfinished',
}

const STATE_OF_CODE: Partial<Record<ErrorCode, LookViewState>> = { EDITOR_REFUSED: 'declined', EDITOR_FAILED: 'failed' }

/** A view that has a picture keeps its state when a later request for it fails. */
export function viewState({ current_revision_id, notes, error }: Outfit): LookViewState {
  if (current_revision_id) return notes.length > 0 ? 'clipping' : 'verified'
  return error ? (STATE_OF_CODE[error.code] ?? 'withheld') : 'unfinished'
}

export const itemIdsOf = (views: Outfit[]): string[] => [...new Set(views.flatMap((view) => view.wardrobe_item_ids))]
export const notesOf = (views: Outfit[]): string[] => [...new Set(views.flatMap((view) => view.notes))]
export const scoredView = (views: Outfit[]): Outfit | undefined => views.find((view) => view.score !== null)

export function itemsTitle(ids: string[], itemNames: Record<string, string>): string {
  return ids.map((id) => itemNames[id]).join(' + ')
}

/** The name that the user gave the look, or else its items' names. */
export function lookTitle(views: Outfit[], itemNames: Record<string, string>): string {
  return views[0].look_name ?? (itemsTitle(itemIdsOf(views), itemNames) || 'Look')
}

/** The revisions of a view that may be shown, the oldest first. Users know them by their place here, from 1. */
export function allowedRevisions(attempts: Attempt[]): OutfitRevision[] {
  return attempts.flatMap(({ revision }) => (revision?.render_status === 'render_allowed' ? revision : []))
}

export function revisionLabel({ edit_scope }: OutfitRevision, index: number): string {
  if (edit_scope === 'eyewear') return 'Eyewear'
  if (index === 0) return 'First try-on'
  return edit_scope === 'local_fix' ? 'Fix' : 'Regenerated'
}

export const SCORE_LABELS: Record<keyof ScoreBreakdown, string> = {
  color: 'Colour',
  skin_hair_harmony: 'Skin and hair',
  silhouette: 'Silhouette',
  item_compatibility: 'Compatibility',
  shoes_accessories: 'Shoes, accessories',
  season_occasion: 'Season, occasion',
  preferences: 'Preferences',
}
