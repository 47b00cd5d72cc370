/** Where the pattern stages leave their results. Light: the app asks for every garment. */
import { join, resolve } from 'node:path'
import type { Config } from '../../../shared/config/schema'
import { readStored } from '../../io/files/stored'
import { requireKnownHost } from '../../io/trust/reach'

/** The front view of the drape, under `work/<name>/`. */
export const DRAPE_SNAPSHOT = 'drape.png'
/** The built-in drape's OBJ is `<folder>/<stem>.obj`, under `work/<name>/`. */
export const DRAPE_FOLDER = 'drape'
export const DRAPE_STEM = 'garment'
export const PUBLISHED_FILE = 'published.json'
export const PUBLISHED_VERSION = 1

export interface Published {
  /** Relative to the work folder. */
  mesh: string
}

interface SourceReader {
  config: Config
  workDir: string
  dependOn?(path: string): void
}

/** The mesh that census reads: the config's `source`, or else the one last published from its pattern. */
export function sourceOf({ config, workDir, dependOn }: SourceReader): string | undefined {
  const source = config.source || !config.md ? config.source : publishedMesh(workDir, dependOn)
  if (source) dependOn?.(source)
  return source
}

function publishedMesh(workDir: string, dependOn: SourceReader['dependOn']): string | undefined {
  const file = join(workDir, PUBLISHED_FILE)
  dependOn?.(file)
  const published = readStored<Published>(file, PUBLISHED_VERSION)
  if (!published) return undefined
  requireKnownHost(workDir, published.mesh)
  return resolve(workDir, published.mesh)
}
