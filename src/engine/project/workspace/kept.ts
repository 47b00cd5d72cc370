/**
 * What the app keeps of each config between visits: its draft, its undo history and the waivers that await a sign-off.
 * These are the user's own, so they stay out of the shared workspace.
 */
import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Draft, KeptState } from '../../../shared/api/editor'
import { type JsonObject, sameJson } from '../../../shared/config/json'
import { looseJson } from '../../../shared/config/jsonc'
import type { Waiver } from '../../../shared/signoff'
import { namesIn, removePath } from '../../io/files/atomic'
import { hashBytes } from '../../io/files/hash'
import { readCached, readStored, writeStored } from '../../io/files/stored'
import { decodeText } from '../../io/files/text'
import { userDataPath } from '../../io/files/user-data'
import { isWithin } from '../../io/files/within'
import { readConfigBytes } from '../config/chain'
import { allOrNone, type FileChange, rewrite } from './file-changes'
import { readOthers } from './garment-names'
import { listConfigs } from './list-configs'
import type { ConfigRewrite } from './rename-part'

const VERSION = 1
/** A record that holds only undo history is removed when it has been unused for this long. */
const HISTORY_KEPT_MS = 30 * 86_400_000

export interface Kept extends Draft {
  waivers?: Waiver[]
}

interface KeptRecord extends Kept {
  configPath: string
  /** The config's file id, which a rename keeps. */
  fileId?: string
}

const fileIdOf = (path: string): string | undefined =>
  statSync(path, { bigint: true, throwIfNoEntry: false })?.ino.toString()

const recordPath = (configPath: string): string => userDataPath('drafts', `${hashBytes(configPath)}.json`)

export function readKept(configPath: string): Kept | undefined {
  const record = readStored<KeptRecord>(recordPath(configPath), VERSION)
  if (!record) return undefined
  const { configPath: _path, fileId: _id, ...kept } = record
  return kept
}

const holdsWork = ({ text, baseText, waivers }: Kept): boolean => text !== baseText || Boolean(waivers?.length)

export function writeKept(configPath: string, kept: Kept | undefined): Promise<void> {
  const path = recordPath(configPath)
  if (!kept || !(holdsWork(kept) || kept.past?.length || kept.future?.length)) return removePath(path)
  // The artist may type on for a moment after the file has been renamed.
  const fileId = fileIdOf(configPath) ?? readCached<KeptRecord>(path, VERSION)?.fileId
  return writeStored(path, VERSION, { configPath, fileId, ...kept })
}

/** Gives one config's record to another path, in place of any that a config left there earlier. */
export async function moveKept(from: string, to: string): Promise<void> {
  // A garment that is renamed to its file's own name keeps its path.
  if (from === to) return
  await writeKept(to, readKept(from))
  await writeKept(from, undefined)
}

/** Makes a change in a draft and in every step of its history, when the app has made that change in the file. */
export async function rewriteKept(configPath: string, change: (text: string) => string): Promise<void> {
  const kept = readKept(configPath)
  if (!kept) return
  const [text, baseText] = [change(kept.text), kept.baseText && change(kept.baseText)]
  const [past, future] = [kept.past?.map(change), kept.future?.map(change)]
  const rewritten = { ...kept, text, baseText, past, future }
  if (JSON.stringify(rewritten) !== JSON.stringify(kept)) await writeKept(configPath, rewritten)
}

export const draftOf = (configPath: string): string | undefined => readKept(configPath)?.text

/** Rewrites configs together with some other changes, all or none, and then their drafts. */
export async function applyRewrites(rewrites: ConfigRewrite[], others: FileChange[] = []): Promise<void> {
  const changes = rewrites.flatMap(({ file, rewrite: change }) => {
    const text = change(file.text)
    return text === file.text ? [] : rewrite(file, text)
  })
  await allOrNone([...changes, ...others])
  for (const { file, rewrite: change } of rewrites) await rewriteKept(file.path, change)
}

/** Lists what is kept for a workspace's configs, after following those that were renamed outside the app. */
export async function listKept(workspace: string): Promise<KeptState[]> {
  const records = await recordsIn(join(workspace, 'configs'))
  await followRenames(workspace, records)
  return records
    .filter(({ configPath }) => existsSync(configPath))
    .map((record) => ({ configPath: record.configPath, isUnsaved: isUnsaved(record), waivers: record.waivers ?? [] }))
}

function isUnsaved({ configPath, text, baseText }: KeptRecord): boolean {
  try {
    return text !== baseText && text !== decodeText(readConfigBytes(configPath))
  } catch {
    // A config that cannot be read says so in the list, and must not keep other drafts from being saved.
    return false
  }
}

async function recordsIn(folder: string): Promise<KeptRecord[]> {
  const records: KeptRecord[] = []
  for (const name of namesIn(userDataPath('drafts')).filter((one) => one.endsWith('.json'))) {
    const path = userDataPath('drafts', name)
    const record = readCached<KeptRecord>(path, VERSION)
    if (!record) continue
    if (!holdsWork(record) && Date.now() - statSync(path).mtimeMs > HISTORY_KEPT_MS) await removePath(path)
    else if (isWithin(folder, record.configPath)) records.push(record)
  }
  return records
}

/** Moves the record of a config that has gone to the one config that is the same garment and has no record. */
async function followRenames(workspace: string, records: KeptRecord[]): Promise<void> {
  if (records.length === 0) return
  // The listing is asked, not the disk, since on Windows a path still exists after a change of letter case.
  const listed = new Set(await listConfigs(workspace))
  const orphans = records.filter(({ configPath }) => !listed.has(configPath))
  const configs = orphans.length > 0 ? await readOthers(workspace) : []
  for (const orphan of orphans) {
    const before = looseJson(orphan.baseText ?? orphan.text)
    // A look-alike that has stood unchanged beside it, such as another variant, is not the renamed file.
    const keptAt = statSync(recordPath(orphan.configPath)).mtimeMs
    const isRenamed = (path: string): boolean => fileIdOf(path) === orphan.fileId || statSync(path).ctimeMs >= keptAt
    const heirs = configs.filter(
      ({ path, json }) =>
        isSameGarment(before, json) && isRenamed(path) && !records.some(({ configPath }) => configPath === path),
    )
    if (heirs.length !== 1) continue
    await moveKept(orphan.configPath, heirs[0].path)
    orphan.configPath = heirs[0].path
  }
}

/** Two configs are one garment if they differ in name alone, or make the same exported files from the same source. */
function isSameGarment({ name: _before, ...a }: JsonObject, { name: _after, ...b }: JsonObject): boolean {
  if (Object.keys(a).length === 0) return false
  return sameJson(a, b) || (a.export !== undefined && sameJson(a.export, b.export) && sameJson(a.source, b.source))
}
