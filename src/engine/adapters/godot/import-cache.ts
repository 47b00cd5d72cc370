/** What Godot keeps about an imported asset: its `.import` sidecar, its outputs and their hashes. */
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, statSync, utimesSync } from 'node:fs'
import { join, posix } from 'node:path'
import { removePath, writeAtomic } from '../../io/files/atomic'
import { decodeText } from '../../io/files/text'
import { keepCopy } from '../../project/work/backups'

const CACHE = 'res://.godot/imported/'
const INVALID_LINE = /^valid\s*=\s*false[ \t]*(\r?\n|$)/m
const QUOTED = /"(?:[^"\\]|\\.)*"/g

export interface GodotAsset {
  gameDir: string
  path: string
  res: string
}

const md5 = (...parts: (string | Uint8Array)[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash('md5')).digest('hex')
const textOf = (path: string): string => (existsSync(path) ? decodeText(readFileSync(path)) : '')
const sidecarOf = ({ path }: GodotAsset): string => `${path}.import`
const onDisk = ({ gameDir }: GodotAsset, res: string): string => join(gameDir, res.replace(/^res:\/\//, ''))

/** Godot names an asset's cache entries after the hash of its path, not of its content. */
export function cacheBase(res: string): string {
  return `${CACHE}${posix.basename(res)}-${md5(res)}`
}

/** The strings of a key, whose value is one string or a list that may span lines. */
function stringsOf(text: string, key: string): string[] {
  const value = new RegExp(`^${key}\\s*=\\s*(${QUOTED.source}|\\[(?:${QUOTED.source}|[\\s,])*\\])`, 'm').exec(text)?.[1]
  return (value?.match(QUOTED) ?? []).map((quoted) => quoted.slice(1, -1).replace(/\\(.)/g, '$1'))
}

/** The files whose removal makes Godot import the asset again. Outputs outside its cache are the project's own. */
export function cacheEntries(asset: GodotAsset): string[] {
  const isInCache = (res: string): boolean => res.startsWith(CACHE) && !/[\\/]|^\.*$/.test(res.slice(CACHE.length))
  const outputs = stringsOf(textOf(sidecarOf(asset)), 'dest_files').filter(isInCache)
  return [`${cacheBase(asset.res)}.md5`, ...outputs].map((res) => onDisk(asset, res)).filter((path) => existsSync(path))
}

/**
 * Makes Godot import an asset again. Godot looks only at a file whose time has changed, and never at one that its
 * sidecar calls invalid.
 */
export async function forceImport(asset: GodotAsset, workDir: string): Promise<void> {
  for (const path of cacheEntries(asset)) await removePath(path)
  const sidecar = textOf(sidecarOf(asset))
  if (INVALID_LINE.test(sidecar)) {
    await keepCopy(workDir, sidecarOf(asset), 'replaced')
    await writeAtomic(sidecarOf(asset), sidecar.replace(INVALID_LINE, ''))
  }
  const [before, now] = [statSync(asset.path).mtimeMs, Date.now()].map((ms) => Math.floor(ms / 1000))
  utimesSync(asset.path, now, before === now ? now + 1 : now)
}

/**
 * Whether Godot has tried to import the asset since `forceImport`. Godot writes the hashes even when the import fails.
 */
export function wasAttempted(asset: GodotAsset): boolean {
  return (
    existsSync(onDisk(asset, `${cacheBase(asset.res)}.md5`)) ||
    /^importer\s*=\s*"(keep|skip)"/m.test(textOf(sidecarOf(asset)))
  )
}

/** Why the game would not load the file as it is now. */
export function importFault(asset: GodotAsset): string | undefined {
  const sidecar = textOf(sidecarOf(asset))
  const [importer] = stringsOf(sidecar, 'importer')
  if (!sidecar) return 'Godot wrote no .import file beside it.'
  if (INVALID_LINE.test(sidecar)) return 'Godot marked it as invalid.'
  if (importer === 'keep' || importer === 'skip') return `Its .import file says "${importer}". Import it as a scene.`
  if (stringsOf(sidecar, 'path(?:\\.\\w+)?').length === 0) return 'Its .import file names no imported scene.'
  const [source] = stringsOf(sidecar, 'source_file')
  if (source !== asset.res) return `Its .import file is about ${source ?? 'no file'}.`
  const outputs = stringsOf(sidecar, 'dest_files').map((res) => onDisk(asset, res))
  if (outputs.length === 0) return 'Its .import file lists no outputs.'
  const empty = outputs.find((path) => !statSync(path, { throwIfNoEntry: false })?.size)
  if (empty) return `The output ${empty} is missing or empty.`
  const hashes = textOf(onDisk(asset, `${cacheBase(asset.res)}.md5`))
  if (stringsOf(hashes, 'source_md5')[0] !== md5(readFileSync(asset.path)))
    return 'Godot imported other content than the file has.'
  if (stringsOf(hashes, 'dest_md5')[0] !== md5(...outputs.map((path) => readFileSync(path))))
    return "The outputs do not match Godot's hash of them."
  return undefined
}
