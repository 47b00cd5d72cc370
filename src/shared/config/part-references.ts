import { type JsonObject, type KeyPath, keysAt, valueAt } from './json'

/** Every place outside `parts` that names a part, as a key or as a list's item. */
export function partReferences(config: JsonObject): [KeyPath, string][] {
  const keys = (...path: string[]): [KeyPath, string][] => keysAt(config, path).map((key) => [[...path, key], key])
  const items = (...path: string[]): [KeyPath, string][] => {
    const list = valueAt(config, path)
    return Array.isArray(list) ? list.map((item, index) => [[...path, index], String(item)]) : []
  }
  const gapes = keys('expect', 'penetration', 'gape')
  return [
    ...gapes.flatMap(([, name]) => items('expect', 'penetration', 'gape', name, 'parts')),
    ...items('expect', 'penetration', 'ignore_parts'),
    ...gapes,
    ...keys('expect', 'budget'),
    ...keys('expect', 'islands', 'mapped').filter(([, key]) => !/^\d+$/.test(key)),
  ]
}
