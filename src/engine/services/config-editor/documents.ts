/** A config under edit: its text on disk, and the unsaved draft that outlives a crash. */
import { existsSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import type { Draft, SavedText } from '../../../shared/api/editor'
import { removePath, removeUnfinished, writeAtomic } from '../../io/files/atomic'
import { hashBytes } from '../../io/files/hash'
import { readStored, writeStored } from '../../io/files/stored'
import { decodeText } from '../../io/files/text'
import { userDataPath } from '../../io/files/user-data'
import { readConfigBytes } from '../../project/config/chain'
import { encodeLike } from '../../project/config/config-text'

const DRAFT_VERSION = 1

/** Drafts are the user's own, so they stay out of the shared workspace. */
const draftPath = (configPath: string): string => userDataPath('drafts', `${hashBytes(configPath)}.json`)

const savedText = (bytes: Uint8Array): SavedText => ({ text: decodeText(bytes), hash: hashBytes(bytes) })

export async function readDocument(configPath: string): Promise<{ saved: SavedText; draft?: Draft }> {
  const saved = savedText(readConfigBytes(configPath))
  const draft = readStored<Draft>(draftPath(configPath), DRAFT_VERSION)
  if (!draft || draft.text === saved.text) return { saved }
  return { saved, draft: { text: draft.text, baseHash: draft.baseHash } }
}

export function keepDraft(configPath: string, { text, baseHash }: Draft): Promise<void> {
  return writeStored(draftPath(configPath), DRAFT_VERSION, { configPath, text, baseHash })
}

export function dropDraft(configPath: string): Promise<void> {
  return removePath(draftPath(configPath))
}

/** Writes the draft in the file's own encoding, unless someone else has changed the file since the draft began. */
export async function saveDraft(configPath: string, draft: Draft): Promise<{ isSaved: boolean; saved: SavedText }> {
  const onDisk = existsSync(configPath) ? readConfigBytes(configPath) : undefined
  if (onDisk && hashBytes(onDisk) !== draft.baseHash) return { isSaved: false, saved: savedText(onDisk) }
  const bytes = encodeLike(onDisk ?? new Uint8Array(), draft.text, configPath)
  await removeUnfinished(dirname(configPath), basename(configPath))
  await writeAtomic(configPath, bytes)
  await dropDraft(configPath)
  return { isSaved: true, saved: savedText(bytes) }
}
