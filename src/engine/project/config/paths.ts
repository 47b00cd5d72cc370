import { isAbsolute, resolve, win32 } from 'node:path'
import { formatPath, isObject, type Json, type JsonObject } from '../../../shared/config/json'
import { type Entry, entriesOf } from '../../../shared/config/shape'
import { requireKnownHost } from '../../io/trust/reach'

/** Paths that studio scripts read, whether or not the schema describes their block. */
const SCRIPT_PATHS = new Set([
  ...['avatar_fbx', 'zfab', 'texture', 'snapshot', 'presim_snapshot', 'export_dir'].map((key) => `md.${key}`),
  'expect.drape.snapshot',
])

/** An absolute path of any system stays as written. In a relative one, either slash divides folders. */
export function absolutePath(path: string, base: string): string {
  const isWindowsAbsolute = /^([a-z]:[\\/]|\\\\)/i.test(path)
  if (path === '' || isWindowsAbsolute || isAbsolute(path)) return path
  return resolve(base, path.replaceAll(win32.sep, '/'))
}

/** A copy of a config with every path absolute. One on a computer that the user has not chosen is refused. */
export function absolutePaths(config: JsonObject, workspace: string, configPath: string): JsonObject {
  return mapPaths(config, (written) => {
    const path = absolutePath(written, workspace)
    requireKnownHost(configPath, path)
    return path
  })
}

export function isPathEntry({ shape, path }: Entry): boolean {
  return shape?.path !== undefined || SCRIPT_PATHS.has(formatPath(path))
}

/** A copy of a config with every path rewritten. */
function mapPaths(config: JsonObject, rewrite: (path: string) => string): JsonObject {
  const copy = structuredClone(config)
  const rewritten = (value: Json): Json => (typeof value === 'string' ? rewrite(value) : value)
  for (const entry of entriesOf(config)) {
    if (!isPathEntry(entry)) continue
    const owner = entry.path.slice(0, -1).reduce<Json>((block, key) => (block as JsonObject)[key], copy)
    const value = Array.isArray(entry.value) ? entry.value.map(rewritten) : rewritten(entry.value)
    if (isObject(owner)) owner[entry.path[entry.path.length - 1]] = value
  }
  return copy
}
