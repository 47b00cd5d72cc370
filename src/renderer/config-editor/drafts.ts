/** Reading and saving any config's draft. A draft that the file has moved on from is merged with it on the way. */
import type { Draft, SavedText } from '../../shared/api/editor'
import type { KeyConflict, MergeSide } from '../../shared/config/draft'
import { parseJsonc } from '../../shared/config/jsonc'
import { editorClient } from '../state/unsaved'

/** The undo and redo steps that are stored with a draft may each hold this many characters in all. */
const STORED_HISTORY = 256 * 1024

export interface Followed {
  draft: Draft
  saved: SavedText
  /** Present when the draft could not be merged with the file, and still stems from an earlier state of it. */
  conflicts?: KeyConflict[]
}

export type Follower = (draft: Draft, saved: SavedText, winner?: MergeSide) => Followed

/** The code for merging is loaded when it is first needed, and is then called with no wait in which typing could land. */
export async function loadFollower(): Promise<Follower> {
  const { rebaseDraft } = await import('../../shared/config/draft')
  return (draft, saved, winner) => {
    const merged = rebaseDraft(draft, saved, winner)
    return 'conflicts' in merged ? { draft, saved, ...merged } : { draft: merged, saved }
  }
}

/** Reads a config with its draft, or with a clean one if it has none. */
export async function readDraft(configPath: string): Promise<Followed> {
  const { saved, draft } = await editorClient.read({ configPath })
  if (draft && draft.baseHash !== saved.hash) return (await loadFollower())(draft, saved)
  return { saved, draft: { text: saved.text, ...draft, baseHash: saved.hash, baseText: saved.text } }
}

export type SaveOutcome = 'saved' | 'conflict' | 'file-changed'

/** Saves the draft of a config that is not on show. Half-typed text is refused, so that it breaks no file unseen. */
export async function saveClosedDraft(configPath: string): Promise<SaveOutcome> {
  const { draft, saved, conflicts } = await readDraft(configPath)
  if (conflicts) return 'conflict'
  if (draft.text === saved.text) return 'saved'
  parseJsonc(draft.text, configPath)
  const { isSaved } = await editorClient.save({ configPath, ...storedForm(draft) })
  return isSaved ? 'saved' : 'file-changed'
}

/** The draft alone, with as much of its history as is worth writing on every keystroke. */
export function storedForm({ text, baseHash, baseText, past = [], future = [] }: Draft): Draft {
  const steps = Math.max(Math.floor(STORED_HISTORY / Math.max(text.length, 1)), 1)
  return { text, baseHash, baseText, past: past.slice(-steps), future: future.slice(0, steps) }
}
