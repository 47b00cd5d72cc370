import { realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'

/** Whether `path` is `folder` or lies under it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)
}

/**
 * The one real spelling of a path, whose last parts may not exist yet. It follows links, and on Windows it also expands
 * short names such as `RUNNER~1`, and `subst` and mapped drives, which only the native form of `realpath` does.
 */
export function followLinks(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return dirname(path) === path ? resolve(path) : join(followLinks(dirname(path)), basename(path))
  }
}
