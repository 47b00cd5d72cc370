import { types } from 'node:util'

/**
 * A value that can be cloned or kept: each `Proxy` among its plain objects and arrays is replaced by a copy. A step's
 * config is made of proxies, which cannot be sent to another thread. Whatever holds none is returned as it is.
 */
export function withoutProxies<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) {
    const items = value.map(withoutProxies)
    return items.every((item, index) => Object.is(item, value[index])) ? value : (items as T)
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return value
  const entries = Object.entries(value)
  const copies = entries.map(([key, item]) => [key, withoutProxies(item)])
  const isPlain = !types.isProxy(value) && copies.every(([, copy], index) => Object.is(copy, entries[index][1]))
  return isPlain ? value : Object.fromEntries(copies)
}
