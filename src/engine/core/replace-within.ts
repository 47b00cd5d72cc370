import { types } from 'node:util'

/**
 * A value with some of the plain objects within it replaced. `replace` gives an object's stand-in, or undefined to look
 * inside it. Only what leads to a replacement or a `Proxy` is copied; everything else stays the same object.
 */
export function replaceWithin<T>(value: T, replace: (object: Record<string, unknown>) => unknown): T {
  // An object that is reached many times, as a clip is from each of its poses, is looked through once.
  const known = new Map<object, unknown>()
  const visit = (item: unknown): unknown => {
    if (typeof item !== 'object' || item === null) return item
    if (!Array.isArray(item) && Object.getPrototypeOf(item) !== Object.prototype) return item
    if (!known.has(item)) known.set(item, Array.isArray(item) ? visitArray(item) : visitObject(item))
    return known.get(item)
  }
  const visitArray = (array: unknown[]): unknown[] => {
    const items = array.map(visit)
    return items.every((item, index) => Object.is(item, array[index])) ? array : items
  }
  const visitObject = (object: object): unknown => {
    const standIn = replace(object as Record<string, unknown>)
    if (standIn !== undefined) return standIn
    const values = Object.values(object)
    const copies = visitArray(values)
    if (copies === values && !types.isProxy(object)) return object
    return Object.fromEntries(Object.keys(object).map((key, index) => [key, copies[index]]))
  }
  return visit(value) as T
}
