import { isAbsolute, relative, sep } from 'node:path'

/** A path relative to `base`, with forward slashes, so that it holds on another machine. `resolve` undoes it. */
export function portablePath(base: string, path: string): string {
  return relative(base, path).replaceAll(sep, '/') || '.'
}

/** JSON in which every absolute path is portable. */
export function portableJson(base: string, value: unknown): string {
  return JSON.stringify(value, (_key, item) =>
    typeof item === 'string' && isAbsolute(item) ? portablePath(base, item) : item,
  )
}
