/** Where each value of a config comes from, and the edits that set, reset and pin one. */
import { editValue, isBlankBlock, renameKey } from './edit'
import { isObject, type Json, type JsonObject, type KeyPath, merge, valueAt } from './json'
import { looseJson } from './jsonc'
import { partReferences } from './part-references'
import { type ProfileKey, pinnedKey, shortPin } from './qc'
import { shapeAt } from './shape'

export interface ConfigLayer {
  path: string
  json: JsonObject
}

/** A config's own keys over those of its parents. */
export interface ConfigLayers {
  own: JsonObject
  /** The config's parents, nearest first. */
  parents: ConfigLayer[]
  inherited: JsonObject
  merged: JsonObject
}

export function layersOf(own: JsonObject, parents: ConfigLayer[]): ConfigLayers {
  const all = parents.reduceRight((above: JsonObject, { json }) => merge(above, json), {})
  // The name is not inherited, since a child with its parent's name would share its work folder.
  const { name: _name, extends: _extends, _resolved, ...inherited } = all
  return { own, parents, inherited, merged: merge(inherited, own) }
}

export interface Origin {
  /** What the files give, else the schema's default. */
  value?: Json
  from: 'own' | 'parent' | 'default' | 'unset'
  /** The parent that gives the value. */
  file?: string
}

export function originOf({ own, parents, merged }: ConfigLayers, path: KeyPath): Origin {
  const given = valueAt(merged, path)
  const origin: Origin = { value: given ?? shapeAt(path)?.default ?? given, from: 'own' }
  if (given === undefined) origin.from = origin.value === undefined ? 'unset' : 'default'
  else if (valueAt(own, path) === undefined) {
    origin.from = 'parent'
    origin.file = parents.find(({ json }) => valueAt(json, path) !== undefined)?.path
  }
  return origin
}

function pinsOf(config: JsonObject): string[] {
  const pins = valueAt(config, ['qc', 'pin'])
  return Array.isArray(pins) ? pins.map(String) : []
}

/** `qc.pin` with one key pinned or let go. */
export function pinList({ merged }: ConfigLayers, key: ProfileKey, isPinned: boolean): string[] {
  const others = pinsOf(merged).filter((pin) => pinnedKey(pin) !== key)
  return isPinned ? [...others, shortPin(key)] : others
}

/** Sets a key in the config's own text; `undefined` resets it to what is inherited. */
export function withEdit(text: string, layers: ConfigLayers, path: KeyPath, value: Json | undefined): string {
  // Lists replace whole, so an inherited one is copied down before one of its items changes.
  const listPath = path.slice(
    0,
    Math.max(
      path.findIndex((key) => typeof key === 'number'),
      0,
    ),
  )
  const isInheritedList = valueAt(layers.own, listPath) === undefined
  const base = isInheritedList ? editValue(text, listPath, originOf(layers, listPath).value) : text
  const edited = editValue(base, path, value)
  return value === undefined ? pruned(edited, layers, path.slice(0, -1)) : edited
}

/** Removes blocks that a reset has emptied, unless being there means something, as it does for a gate or a part. */
function pruned(text: string, layers: ConfigLayers, path: KeyPath): string {
  if (path.length === 0 || typeof path.at(-1) === 'number' || !isBlankBlock(text, path)) return text
  const isInert = isObject(valueAt(layers.inherited, path)) || isObject(shapeAt(path)?.default) || path[0] === 'qc'
  return isInert ? pruned(editValue(text, path, undefined), layers, path.slice(0, -1)) : text
}

/** Takes a key away altogether, with `null` where a parent would bring it back. A part's checks go with it. */
export function withRemoval(text: string, layers: ConfigLayers, path: KeyPath): string {
  const isInherited = (valueAt(layers.inherited, path) ?? null) !== null && typeof path.at(-1) !== 'number'
  // Later items go first, so that the places of earlier ones hold.
  const references = referencesTo(layers.merged, path).toReversed()
  const edited = references.reduce((rest, at) => withRemoval(rest, reread(rest, layers), at), text)
  return withEdit(edited, reread(edited, layers), path, isInherited ? null : undefined)
}

/** Renames an entry in the config's own text. A part's checks follow it, those that a parent gives included. */
export function withRename(text: string, layers: ConfigLayers, path: KeyPath, name: string): string {
  const references = referencesTo(valueAt(layers.own, path) ? layers.merged : layers.own, path)
  return [...references, path].reduce((edited: string, at) => {
    if (typeof at.at(-1) === 'number') return withEdit(edited, reread(edited, layers), at, name)
    if (!valueAt(layers.inherited, at)) return renameKey(edited, at, name)
    const value = valueAt(reread(edited, layers).merged, at)
    return value ? editValue(editValue(edited, [...at.slice(0, -1), name], value), at, null) : edited
  }, text)
}

const reread = (text: string, { parents }: ConfigLayers): ConfigLayers => layersOf(looseJson(text), parents)

/** The places that name the entry at `path`, if that is a part. */
function referencesTo(config: JsonObject, path: KeyPath): KeyPath[] {
  const isPart = path.length === 2 && path[0] === 'parts'
  return isPart ? partReferences(config).flatMap(([at, part]) => (part === path[1] ? [at] : [])) : []
}
