/** Notes which config values a step reads, and later finds those that have changed. */

import { isObject, type Json, type KeyPath, sameJson, valueAt } from '../../../shared/config/json'
import type { InputChange } from '../../../shared/status'
import { portableJson } from '../../io/files/portable-path'
import type { SettingsRead } from './work-state'

/** The key under which `Settings` holds what a step can read besides the config. */
export const RESOLVED = '_resolved'
const LONGEST_SHOWN = 40

/**
 * A view of `block` that calls `onRead` for each key that is read, absent ones too. Lists count as one value. Listing
 * a block's keys, as a spread does, calls it with `isListed`.
 */
export function watchReads<T extends object>(
  block: T,
  path: string[],
  onRead: (path: string[], value: unknown, isListed: boolean) => void,
): T {
  const views = new Map<string, object>()
  const read = (key: string | symbol): unknown => {
    const value = Reflect.get(block, key)
    // `await` and `JSON.stringify` ask any object for `then` and `toJSON`.
    const isKey =
      typeof key === 'string' && (Object.hasOwn(block, key) || !(key in block || /^(then|toJSON)$/.test(key)))
    if (!isKey) return value
    onRead([...path, key], value, false)
    if (!isObject(value)) return value
    if (!views.has(key)) views.set(key, watchReads(value, [...path, key], onRead))
    return views.get(key)
  }
  let isListed = false
  return new Proxy(block, {
    get: (_, key) => read(key),
    has: (_, key) => read(key) !== undefined || key in block,
    getOwnPropertyDescriptor(_, key) {
      // Listing asks this of every key, and must not count as reading their values.
      if (!isListed) read(key)
      return Reflect.getOwnPropertyDescriptor(block, key)
    },
    ownKeys() {
      isListed = true
      onRead(path, block, true)
      return Reflect.ownKeys(block)
    },
  })
}

/** Writes a key path as a JSON pointer (RFC 6901). Dots would be ambiguous, since a part's name may hold one. */
export function pointerTo(path: KeyPath): string {
  return path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')
}

/** Parsed pointers are cached, since listing a workspace meets the same few in every garment. */
const knownPaths = new Map<string, string[]>()

function pathOf(pointer: string): string[] {
  const unescaped = (key: string): string => key.replaceAll('~1', '/').replaceAll('~0', '~')
  const path = knownPaths.get(pointer) ?? pointer.split('/').slice(1).map(unescaped)
  knownPaths.set(pointer, path)
  return path
}

/** A value as `SettingsRead` holds it. */
export function storedSetting(workspace: string, value: unknown, isListed: boolean): Json {
  if (isObject(value)) return isListed ? { keys: Object.keys(value) } : {}
  if (typeof value === 'boolean' || Number.isFinite(value)) return value as Json
  return value === undefined ? null : JSON.parse(portableJson(workspace, value))
}

/** The same keys as `read`, with the values that they have now. */
export function presentSettings(workspace: string, settings: object, read: SettingsRead): SettingsRead {
  const present = Object.entries(read).map(([pointer, before]) => [
    pointer,
    storedSetting(workspace, valueAt(settings, pathOf(pointer)), isObject(before) && 'keys' in before),
  ])
  return Object.fromEntries(present)
}

/** Each value that was read and is no longer the same, in the order of reading. */
export function changedSettings(workspace: string, settings: object, read: SettingsRead): InputChange[] {
  const present = presentSettings(workspace, settings, read)
  const differing = Object.keys(read).filter((key) => read[key] !== present[key] && !sameJson(read[key], present[key]))
  // A key that has come or gone explains every change under it.
  const outermost = differing.filter(
    (key) =>
      !differing.some((outer) => key.startsWith(`${outer}/`) && isObject(read[outer]) !== isObject(present[outer])),
  )
  return outermost.flatMap((pointer) => {
    const [path, before, now] = [pathOf(pointer), read[pointer], present[pointer]]
    if (!isObject(before) || !isObject(now)) return describeChange(path, before, now)
    const [old, keys] = [before.keys, now.keys] as string[][]
    const moved = [...keys.filter((key) => !old.includes(key)), ...old.filter((key) => !keys.includes(key))]
    if (moved.length === 0) return { text: `the order of ${keysOf(path).join('.') || "the config's keys"} changed` }
    return moved.map((key) => {
      const at = [...path, key]
      const value = storedSetting(workspace, valueAt(settings, at), false)
      return describeChange(at, old.includes(key) ? (read[pointerTo(at)] ?? {}) : null, value)
    })
  })
}

/** The config's own keys in a path, less those of `RESOLVED` that lead to them. */
const keysOf = (path: string[]): string[] => (path[0] === RESOLVED ? path.slice(path[1] === 'script' ? 3 : 1) : path)

function describeChange(at: string[], before: Json, now: Json): InputChange {
  const path = keysOf(at)
  const name = path.join('.') || "the studio's scripts"
  const setting = path.length > 0 ? { path, before, now } : undefined
  if (before === null || now === null) return { text: `${name} was ${before === null ? 'added' : 'removed'}`, setting }
  const [from, to] = [before, now].map((value) => JSON.stringify(value))
  const isLong = Math.max(from.length, to.length) > LONGEST_SHOWN
  return { text: isLong ? `${name} changed` : `${name} changed from ${from} to ${to}`, setting }
}
