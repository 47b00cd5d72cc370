/** The schema as plain data, for the code that walks it: key checks, path rewriting, forms and the reference page. */
import * as z from 'zod'
import type { FieldMeta } from './fields'
import { isObject, type Json, type KeyPath } from './json'
import { configSchema } from './schema'

type Structure =
  | { kind: 'object'; keys: Record<string, Shape> }
  | { kind: 'record' | 'list'; item: Shape }
  | { kind: 'tuple'; items: Shape[] }
  | { kind: 'union'; options: Shape[] }
  | { kind: 'choice'; choices: Json[] }
  | { kind: 'number'; whole: boolean }
  | { kind: 'text' | 'switch' | 'any' }

export type Shape = Structure & Partial<FieldMeta> & { required: boolean; default?: Json }

function shapeOf(schema: z.core.$ZodType): Shape {
  const meta = z.globalRegistry.get(schema) as Partial<FieldMeta> | undefined
  const { def } = (schema as z.core.$ZodTypes)._zod
  switch (def.type) {
    case 'optional':
      return { ...shapeOf(def.innerType), ...meta, required: false }
    case 'default':
    case 'prefault':
      return { ...shapeOf(def.innerType), ...meta, required: false, default: def.defaultValue as Json }
    case 'nullable':
      return { ...shapeOf(def.innerType), ...meta, required: false }
    case 'pipe':
      return { ...shapeOf(def.in), ...meta }
    default:
      return { ...structureOf(schema), ...meta, required: true }
  }
}

function structureOf(schema: z.core.$ZodType): Structure {
  const { def } = (schema as z.core.$ZodTypes)._zod
  switch (def.type) {
    case 'object':
      return {
        kind: 'object',
        keys: Object.fromEntries(Object.entries(def.shape).map(([key, value]) => [key, shapeOf(value)])),
      }
    case 'record':
      return { kind: 'record', item: shapeOf(def.valueType) }
    case 'array':
      return { kind: 'list', item: shapeOf(def.element) }
    case 'tuple':
      return { kind: 'tuple', items: def.items.map(shapeOf) }
    case 'union':
      return { kind: 'union', options: def.options.map(shapeOf) }
    case 'enum':
      return { kind: 'choice', choices: Object.values(def.entries) }
    case 'literal':
      return { kind: 'choice', choices: def.values as Json[] }
    case 'number':
      return { kind: 'number', whole: (schema as z.ZodNumber).isInt }
    case 'string':
      return { kind: 'text' }
    case 'boolean':
      return { kind: 'switch' }
    default:
      return { kind: 'any' }
  }
}

export const configShape: Shape = shapeOf(configSchema)

/** Whether a key holds further keys, rather than one value or a list of values. */
export function isBlock(shape: Shape): boolean {
  return shape.kind === 'object' || shape.kind === 'record' || (shape.kind === 'list' && shape.item.kind === 'object')
}

export function isRange(shape: Shape): boolean {
  return shape.kind === 'union' && shape.options.some((option) => option.kind === 'object' && 'min' in option.keys)
}

export function childShape(shape: Shape, key: string | number): Shape | undefined {
  if (shape.kind === 'object') return Object.hasOwn(shape.keys, key) ? shape.keys[key] : undefined
  if (shape.kind === 'tuple') return shape.items[Number(key)]
  return shape.kind === 'record' || shape.kind === 'list' ? shape.item : undefined
}

export function shapeAt(path: KeyPath): Shape | undefined {
  return path.reduce<Shape | undefined>((shape, key) => shape && childShape(shape, key), configShape)
}

export interface Entry {
  path: KeyPath
  value: Json
  /** Absent for a key that the schema does not know. */
  shape?: Shape
  parent: Shape
}

/** Every key of a config that the schema describes, and the unknown keys beside them, parents first. */
export function* entriesOf(value: Json, parent = configShape, parentPath: KeyPath = []): Generator<Entry> {
  if (!isBlock(parent)) return
  const items = parent.kind === 'list' && Array.isArray(value) ? value.entries() : []
  for (const [key, child] of parent.kind !== 'list' && isObject(value) ? Object.entries(value) : items) {
    const entry = { path: [...parentPath, key], value: child, shape: childShape(parent, key), parent }
    yield entry
    if (entry.shape) yield* entriesOf(child, entry.shape, entry.path)
  }
}

/** What a key takes, in words: `a whole number or "all"`. */
export function describeShape(shape: Shape): string {
  switch (shape.kind) {
    case 'object':
      return shape.title ? 'a block in { }' : `{ ${Object.keys(shape.keys).join(', ')} }`
    case 'record':
      return 'names and values in { }'
    case 'list':
      return `a list of ${{ number: 'numbers', text: 'text' }[shape.item.kind as string] ?? 'entries'}`
    case 'tuple':
      return `a list of ${shape.items.length} ${shape.items.every(({ kind }) => kind === 'number') ? 'numbers' : 'values'}`
    case 'union':
      return alternatives(shape.options.map(describeShape))
    case 'choice':
      return alternatives(shape.choices.map((choice) => JSON.stringify(choice)))
    case 'number':
      return shape.whole ? 'a whole number' : 'a number'
    case 'text':
      return 'text'
    case 'switch':
      return 'true or false'
    case 'any':
      return 'any value'
  }
}

function alternatives(words: string[]): string {
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} or ${words.at(-1)}` : words[0]
}
