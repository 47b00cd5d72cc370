/** A config under edit: its text on disk, and the unsaved draft that outlives a crash. */
import { existsSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import type { Draft, SavedText } from '../../../shared/api/editor'
import type { Waiver } from '../../../shared/signoff'
import { removeUnfinished, writeAtomic } from '../../io/files/atomic'
import { hashBytes } from '../../io/files/hash'
import { decodeText } from '../../io/files/text'
import { readConfigBytes } from '../../project/config/chain'
import { encodeLike } from '../../project/config/config-text'
import { findWorkspace } from '../../project/config/workspace'
import { movesForText } from '../../project/workspace/config-files'
import { applyRewrites, draftOf, readKept, writeKept } from '../../project/workspace/kept'
import { rewritesForEdit } from '../../project/workspace/rename-part'

const savedText = (bytes: Uint8Array): SavedText => ({ text: decodeText(bytes), hash: hashBytes(bytes) })

/** Reads a config, and its draft if that has edits or a history. The draft may stem from an earlier state of the file. */
export async function readDocument(configPath: string): Promise<{ saved: SavedText; draft?: Draft }> {
  const saved = savedText(readConfigBytes(configPath))
  const kept = readKept(configPath)
  if (!kept || (kept.text === saved.text && !kept.past?.length && !kept.future?.length)) return { saved }
  const { waivers: _waivers, ...draft } = kept
  return { saved, draft }
}

export function keepDraft(configPath: string, { text, baseHash, baseText, past, future }: Draft): Promise<void> {
  return writeKept(configPath, { text, baseHash, baseText, past, future, waivers: readKept(configPath)?.waivers })
}

export function keepWaivers(configPath: string, waivers: Waiver[]): Promise<void> {
  const { text, hash } = savedText(readConfigBytes(configPath))
  return writeKept(configPath, { ...(readKept(configPath) ?? { text, baseText: text, baseHash: hash }), waivers })
}

/**
 * Writes the draft in the file's own encoding, unless someone else has changed the file since the draft began. A new
 * name is held to the checks of a rename, and the garment's results move to it. Configs that extend this one follow
 * a part's new name.
 */
export async function saveDraft(configPath: string, draft: Draft): Promise<{ isSaved: boolean; saved: SavedText }> {
  const onDisk = existsSync(configPath) ? readConfigBytes(configPath) : undefined
  if (onDisk && hashBytes(onDisk) !== draft.baseHash) return { isSaved: false, saved: savedText(onDisk) }
  const bytes = encodeLike(onDisk ?? new Uint8Array(), draft.text, configPath)
  const workspace = findWorkspace(configPath)
  const moves = await movesForText(workspace, configPath, draft.text)
  const rewrites = onDisk
    ? await rewritesForEdit({ configPath, workspace, draftOf }, decodeText(onDisk), draft.text)
    : []
  await removeUnfinished(dirname(configPath), basename(configPath))
  // The write is last, so it never has to be undone.
  await applyRewrites(rewrites, [...moves, { apply: () => writeAtomic(configPath, bytes), undo: async () => {} }])
  const saved = savedText(bytes)
  await keepDraft(configPath, { ...draft, baseHash: saved.hash, baseText: draft.text })
  return { isSaved: true, saved }
}
