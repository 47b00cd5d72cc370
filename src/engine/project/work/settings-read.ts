/** Notes which config values a step reads, and later finds the first of them that has changed. */
import { isObject, type Json, type KeyPath, sameJson, valueAt } from '../../../shared/config/json'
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

/** A phrase such as `parts.Skirt.offset_mm changed from 4 to 6`, if a value that was read is no longer the same. */
export function changedSetting(workspace: string, settings: object, read: SettingsRead): string | undefined {
  const present = presentSettings(workspace, settings, read)
  const pointer = Object.keys(read).find((key) => read[key] !== present[key] && !sameJson(read[key], present[key]))
  if (pointer === undefined) return undefined
  const path = pathOf(pointer)
  const keys = path[0] === RESOLVED ? path.slice(path[1] === 'script' ? 3 : 1) : path
  return describeChange(keys, read[pointer], present[pointer])
}

function describeChange(path: string[], before: Json, now: Json): string {
  const name = path.join('.') || "the studio's scripts"
  if (before === null) return `${name} was added`
  if (now === null) return `${name} was removed`
  if (isObject(before) && isObject(now)) {
    const [old, present] = [before.keys, now.keys] as string[][]
    const added = present.find((key) => !old.includes(key))
    const key = added ?? old.find((key) => !present.includes(key))
    if (key === undefined) return `the order of ${path.join('.') || "the config's keys"} changed`
    return `${[...path, key].join('.')} was ${added === undefined ? 'removed' : 'added'}`
  }
  const [from, to] = [before, now].map((value) => JSON.stringify(value))
  return Math.max(from.length, to.length) > LONGEST_SHOWN ? `${name} changed` : `${name} changed from ${from} to ${to}`
}
