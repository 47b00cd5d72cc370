/** The files that a config names for its steps to read. */
import { formatPath, type JsonObject, type KeyPath } from '../../../shared/config/json'
import type { Config } from '../../../shared/config/schema'
import { entriesOf, shapeAt } from '../../../shared/config/shape'

const INPUT_KINDS = new Set<string | undefined>(['mesh', 'body', 'pack', 'image'])
/** The pattern stages may write these files. A step that reads one says so with `dependOn`. */
const WRITTEN = new Set(['source', 'md.snapshot', 'md.presim_snapshot', 'expect.drape.snapshot'])

/** The meshes, bodies, clip packs and images that the value of one key names. */
export function inputFilesAt(path: KeyPath, value: unknown): string[] {
  const names = [value].flat().filter((item) => typeof item === 'string')
  return names.length > 0 && INPUT_KINDS.has(shapeAt(path)?.path) && !WRITTEN.has(formatPath(path)) ? names : []
}

export function inputFilesOf(config: Config): string[] {
  const named = [...entriesOf(config as JsonObject)].flatMap(({ path, value, shape }) =>
    shape?.path ? inputFilesAt(path, value) : [],
  )
  return config.source ? [config.source, ...named] : named
}
