/** Plain JSON values, and keys inside them addressed by path. Nothing here changes its argument. */

export type Json = null | boolean | number | string | Json[] | JsonObject
export interface JsonObject {
  [key: string]: Json
}

/** A key's path is a list, since a part's name may hold a dot. */
export type KeyPath = readonly (string | number)[]

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function valueAt(root: unknown, path: KeyPath): Json | undefined {
  let value = root
  for (const key of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined
    value = (value as JsonObject)[key]
  }
  return value as Json | undefined
}

/** The keys of the object at a path; none if something else is there. */
export function keysAt(root: unknown, path: KeyPath): string[] {
  const value = valueAt(root, path)
  return isObject(value) ? Object.keys(value) : []
}

/** A copy with one key set, or removed for `undefined`. Missing objects on the way are created. */
export function withValue(root: JsonObject, [key, ...rest]: KeyPath, value: Json | undefined): JsonObject {
  const child = valueAt(root, [key])
  const next = rest.length > 0 ? withValue(isObject(child) ? child : {}, rest, value) : value
  if (next !== undefined) return { ...root, [key]: next }
  const { [key]: _removed, ...others } = root
  return others
}

/** Merges a child over its parent. Objects merge key by key; arrays and scalars replace whole. */
export function merge(parent: JsonObject, child: JsonObject): JsonObject {
  const merged = { ...parent }
  for (const [key, value] of Object.entries(child)) {
    const inherited = valueAt(parent, [key])
    merged[key] = isObject(value) && isObject(inherited) ? merge(inherited, value) : value
  }
  return merged
}

/** Removes the keys whose value is `null`, which is how a child takes an inherited key away. */
export function withoutNulls(object: JsonObject): JsonObject {
  const entries = Object.entries(object).filter(([, value]) => value !== null)
  return Object.fromEntries(entries.map(([key, value]) => [key, isObject(value) ? withoutNulls(value) : value]))
}

export function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b)
}

export function startsWith(path: KeyPath, prefix: KeyPath): boolean {
  return prefix.length <= path.length && prefix.every((key, depth) => key === path[depth])
}

export function samePath(a: KeyPath, b: KeyPath): boolean {
  return a.length === b.length && startsWith(a, b)
}

/** Writes a key path as messages show it, such as `parts.Skirt.islands[1]`. */
export function formatPath(path: KeyPath): string {
  return path.map((key, depth) => (typeof key === 'number' ? `[${key}]` : depth > 0 ? `.${key}` : key)).join('')
}
