/**
 * Where the pattern stages leave their results. This module stays cheap to load, since the app uses it for every
 * garment.
 */
import { join, resolve } from 'node:path'
import type { Config } from '../../../shared/config/schema'
import { portablePath } from '../../io/files/portable-path'
import { readStored, writeStored } from '../../io/files/stored'
import { requireKnownHost } from '../../io/trust/reach'

/** The front view of the drape, under `work/<name>/`. */
export const DRAPE_SNAPSHOT = 'drape.png'
/** The built-in drape's OBJ is `<folder>/<stem>.obj`, under `work/<name>/`. */
export const DRAPE_FOLDER = 'drape'
export const DRAPE_STEM = 'garment'
/** Names the version that census reads. */
export const PUBLISHED_FILE = 'published.json'
const VERSION = 1

interface SourceReader {
  config: Config
  workspace: string
  workDir: string
  dependOn?(path: string): void
}

/** `drapes/<name>`, which is committed: a drape from Marvelous Designer cannot be made again. */
export function drapesDir({ workspace, config }: Pick<SourceReader, 'workspace' | 'config'>): string {
  return join(workspace, 'drapes', config.name)
}

/** The mesh that census reads: the config's `source`, or else the one last published from its pattern. */
export function sourceOf(reader: SourceReader): string | undefined {
  const { config, workDir, dependOn } = reader
  let source = config.source
  if (!source && config.md) {
    dependOn?.(join(drapesDir(reader), PUBLISHED_FILE))
    // An earlier version's drape stays in the work folder until the garment next runs.
    source = readPublished(drapesDir(reader)) ?? readPublished(workDir)
  }
  if (source) dependOn?.(source)
  return source
}

/** The mesh that a folder's `published.json` names. */
export function readPublished(folder: string): string | undefined {
  const mesh = readStored<{ mesh: string }>(join(folder, PUBLISHED_FILE), VERSION)?.mesh
  if (!mesh) return undefined
  requireKnownHost(folder, mesh)
  return resolve(folder, mesh)
}

export async function writePublished(folder: string, mesh: string): Promise<void> {
  if (readPublished(folder) !== mesh)
    await writeStored(join(folder, PUBLISHED_FILE), VERSION, { mesh: portablePath(folder, mesh) })
}
