import { replaceWithin } from './replace-within'

/**
 * A value that can be cloned or kept: each `Proxy` among its plain objects and arrays is replaced by a copy. A step's
 * config is made of proxies, which cannot be sent to another thread. Whatever holds none is returned as it is.
 */
export function withoutProxies<T>(value: T): T {
  return replaceWithin(value, () => undefined)
}
