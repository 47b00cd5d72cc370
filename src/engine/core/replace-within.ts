import { types } from 'node:util'

/**
 * A value with some of the plain objects within it replaced. `replace` gives an object's stand-in, or undefined to look
 * inside it. Only what leads to a replacement or a `Proxy` is copied; everything else stays the same object.
 */
export function replaceWithin<T>(value: T, replace: (object: Record<string, unknown>) => unknown): T {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) {
    const items = value.map((item) => replaceWithin(item, replace))
    return items.every((item, index) => Object.is(item, value[index])) ? value : (items as T)
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return value
  const standIn = replace(value as Record<string, unknown>)
  if (standIn !== undefined) return standIn as T
  const entries = Object.entries(value)
  const copies = entries.map(([key, item]) => [key, replaceWithin(item, replace)])
  const isSame = !types.isProxy(value) && copies.every(([, copy], index) => Object.is(copy, entries[index][1]))
  return isSame ? value : Object.fromEntries(copies)
}
