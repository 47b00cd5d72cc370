/** Unsaved edits to a config, and how they follow its file when someone else changes that. */
import { applyPatch, structuredPatch } from 'diff'
import { visit } from 'jsonc-parser'
import type { Draft, SavedText } from '../api/editor'
import { editValue } from './edit'
import { isObject, type Json, type JsonObject, type KeyPath, sameJson, valueAt } from './json'
import { parseJsonc } from './jsonc'
import { shapeAt } from './shape'

export type MergeSide = 'mine' | 'theirs'

/** A key that the draft and the file have both changed, to different values. An absent value was removed. */
export interface KeyConflict {
  path: KeyPath
  mine?: Json
  theirs?: Json
}

/** The list of conflicts is empty when the texts clash in something other than keys, such as comments. */
type Merged<Result> = Result | { conflicts: KeyConflict[] }

/** A line merge of texts that differ in more lines than this is given up, since its time grows with the square. */
const MOST_CHANGED_LINES = 1000

/**
 * Applies a draft, and each step of its undo history, to the file as it is now. Conflicts are settled for `winner`,
 * or returned if there is none. A step that conflicts with the file is left out of the history.
 */
export function rebaseDraft(draft: Draft, saved: SavedText, winner?: MergeSide): Merged<Draft> {
  const onFile = { baseHash: saved.hash, baseText: saved.text }
  if (draft.baseHash === saved.hash) return { ...draft, ...onFile }
  const merged = mergeTexts(draft.baseText, draft.text, saved.text, winner)
  if ('conflicts' in merged) return merged
  const rebased = (steps: string[] = []): string[] =>
    steps
      .map((step) => mergeTexts(draft.baseText, step, saved.text))
      .flatMap((step) => ('text' in step && step.text !== merged.text ? step.text : []))
      .filter((text, at, texts) => text !== texts[at - 1])
  return { ...merged, ...onFile, past: rebased(draft.past), future: rebased(draft.future) }
}

/** Merges two edited copies of `base`, key by key. The result keeps the comments of both. */
export function mergeTexts(
  base: string | undefined,
  mine: string,
  theirs: string,
  winner?: MergeSide,
): Merged<{ text: string }> {
  if (mine === base || mine === theirs) return { text: theirs }
  if (theirs === base) return { text: mine }
  const chosen = winner && { mine, theirs }[winner]
  const whole = (text?: string): Merged<{ text: string }> => (text === undefined ? { conflicts: [] } : { text })
  if (base === undefined) return whole(chosen)

  const byLines = mergeLines(base, mine, theirs)
  const [baseJson, myJson, theirJson] = [base, mine, theirs].map(parsed)
  if (!baseJson || !myJson || !theirJson) return whole(byLines ?? chosen)
  const conflicts: KeyConflict[] = []
  const json = mergeValues(baseJson, myJson, theirJson, [], (conflict) => {
    conflicts.push(conflict)
    return conflict[winner ?? 'mine']
  })
  if (conflicts.length > 0 && !winner) return { conflicts }

  const hasOldComments = (text: string): boolean => sameJson(commentsOf(text), commentsOf(base))
  const withAllComments = [
    byLines && parsed(byLines) && byLines,
    hasOldComments(mine) && theirs,
    hasOldComments(theirs) && mine,
  ].find((text) => typeof text === 'string')
  const carrier = withAllComments ?? chosen
  return whole(carrier && editValue(carrier, [], json))
}

function mergeValues(
  base: Json | undefined,
  mine: Json | undefined,
  theirs: Json | undefined,
  path: KeyPath,
  settle: (conflict: KeyConflict) => Json | undefined,
): Json | undefined {
  if (sameJson(mine, base) || sameJson(mine, theirs)) return theirs
  if (sameJson(theirs, base)) return mine
  // A block with a default, such as `skin`, means the same empty as absent. Any other was removed on purpose.
  const empty = isObject(shapeAt(path)?.default) ? {} : undefined
  const [myBlock = empty, theirBlock = empty] = [mine, theirs]
  if (!isObject(myBlock) || !isObject(theirBlock)) return settle({ path, mine, theirs })
  const keys = new Set([...Object.keys(theirBlock), ...Object.keys(myBlock)])
  const entries = [...keys].flatMap((key) => {
    const [before, my, their] = [base, mine, theirs].map((block) => valueAt(block, [key]))
    const value = mergeValues(before, my, their, [...path, key], settle)
    return value === undefined ? [] : [[key, value]]
  })
  return Object.fromEntries(entries)
}

function mergeLines(base: string, mine: string, theirs: string): string | undefined {
  const patch = structuredPatch('', '', base, mine, '', '', { context: 1, maxEditLength: MOST_CHANGED_LINES })
  return (patch && applyPatch(theirs, patch)) || undefined
}

function parsed(text: string): JsonObject | undefined {
  try {
    return parseJsonc(text, '')
  } catch {
    return undefined
  }
}

function commentsOf(text: string): string[] {
  const comments: string[] = []
  visit(text, { onComment: (offset, length) => void comments.push(text.slice(offset, offset + length)) })
  return comments
}
