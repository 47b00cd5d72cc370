/**
 * The smallest changes to a config's text. Comments, order, indentation and line endings stay as they are.
 *
 * jsonc-parser finds the places. Its own `modify` is not used: it deletes the comments beside a removed key, moves
 * them past an added one, and reformats the neighbouring lines.
 */
import {
  applyEdits,
  createScanner,
  type Edit,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  parseTree,
} from 'jsonc-parser'
import { isObject, type Json, type KeyPath, sameJson } from './json'
import { JSONC_OPTIONS } from './jsonc'

const INLINE_CHARACTERS = 80

function nodeAt(text: string, path: KeyPath): Node | undefined {
  const tree = parseTree(text, [], JSONC_OPTIONS)
  return tree && findNodeAtLocation(tree, [...path])
}

const endOf = (node: Node): number => node.offset + node.length

/** Sets a key in text that parses, creating the blocks on the way; `undefined` removes it. */
export function editValue(text: string, path: KeyPath, value: Json | undefined): string {
  const node = nodeAt(text, path)
  if (value === undefined) return node ? removeChild(text, node.parent?.type === 'property' ? node.parent : node) : text
  if (node) return replaceValue(text, path, node, value)
  const [parentPath, key] = [path.slice(0, -1), path[path.length - 1]]
  const parent = nodeAt(text, parentPath)
  if (parent?.type === 'object') return appendChild(text, parent, value, `${JSON.stringify(String(key))}: `)
  if (parent?.type === 'array' && typeof key === 'number') return appendChild(text, parent, value, '')
  return editValue(text, parentPath, { [key]: value })
}

export function renameKey(text: string, path: KeyPath, name: string): string {
  const key = nodeAt(text, path)?.parent?.children?.[0]
  return key ? applyEdits(text, [{ offset: key.offset, length: key.length, content: JSON.stringify(name) }]) : text
}

/** Whether a block holds neither keys nor comments. */
export function isBlankBlock(text: string, path: KeyPath): boolean {
  const node = nodeAt(text, path)
  return node !== undefined && /^\{\s*\}$/.test(text.slice(node.offset, endOf(node)))
}

/** Blocks and lists change entry by entry, so that the comments inside them survive. */
function replaceValue(text: string, path: KeyPath, node: Node, value: Json): string {
  const old: Json = getNodeValue(node)
  if (sameJson(old, value)) return text
  if (isObject(old) && isObject(value)) {
    const removed = Object.keys(old).filter((key) => !Object.hasOwn(value, key))
    const pruned = removed.reduce((edited, key) => editValue(edited, [...path, key], undefined), text)
    return Object.keys(value).reduce((edited, key) => editValue(edited, [...path, key], value[key]), pruned)
  }
  if (Array.isArray(old) && Array.isArray(value) && /[\r\n]|\/\*/.test(text.slice(node.offset, endOf(node)))) {
    return replaceItems(text, path, old, value)
  }
  const content = print(value, text, indentAt(text, node.offset))
  return applyEdits(text, [{ offset: node.offset, length: node.length, content }])
}

function replaceItems(text: string, path: KeyPath, old: Json[], items: Json[]): string {
  let edited = text
  const kept = [...old]
  while (kept.length > items.length) {
    const index = kept.findIndex((item, at) => !sameJson(item, items[at]))
    kept.splice(index, 1)
    edited = editValue(edited, [...path, index], undefined)
  }
  for (const [index, item] of items.entries()) {
    if (!sameJson(kept[index], item)) edited = editValue(edited, [...path, index], item)
  }
  return edited
}

function appendChild(text: string, container: Node, value: Json, label: string): string {
  const last = container.children?.at(-1)
  const close = endOf(container) - 1
  const contentEnd = text.slice(0, close).trimEnd().length
  const isOnOneLine = !/[\r\n]/.test(text.slice(container.offset, last?.offset ?? close))
  if (last && isOnOneLine) {
    const indent = indentAt(text, container.offset) + indentUnit(text)
    const inline = printInline(value)
    const entry =
      inline.length > INLINE_CHARACTERS
        ? `${lineEnding(text)}${indent}${label}${print(value, text, indent)}`
        : ` ${label}${inline}`
    return applyEdits(text, [{ offset: endOf(last), length: 0, content: `,${entry}` }])
  }
  const outer = indentAt(text, container.offset)
  const indent = last ? indentAt(text, last.offset) : outer + indentUnit(text)
  const line = `${lineEnding(text)}${indent}${label}${print(value, text, indent)}`
  if (!last) {
    const content = line + lineEnding(text) + outer
    return applyEdits(text, [{ offset: contentEnd, length: close - contentEnd, content }])
  }
  const between = text.slice(endOf(last), contentEnd)
  const content = commaAfter(text, last) ? `${between}${line},` : `,${between}${line}`
  return applyEdits(text, [{ offset: endOf(last), length: between.length, content }])
}

function removeChild(text: string, child: Node): string {
  const siblings = child.parent?.children ?? []
  const previous = siblings[siblings.indexOf(child) - 1]
  const ownComma = commaAfter(text, child)
  const comma = ownComma ?? (previous && commaAfter(text, previous))
  let [from, to] = [child.offset, endOf(child)]
  const isCommaNext = ownComma !== undefined && text.slice(to, ownComma.offset).trim() === ''
  if (isCommaNext) to = ownComma.offset + 1

  const before = /(\r\n|\r|\n)?[ \t]*$/.exec(text.slice(Math.max(lineStart(text, from) - 2, 0), from))
  const after = /^[ \t]*/.exec(text.slice(to))?.[0] ?? ''
  const endsLine = /[\r\n]/.test(text[to + after.length])
  if (before?.[1] && endsLine) [from, to] = [from - before[0].length, to + after.length]
  else if (before?.[1] || (ownComma && !endsLine)) to += after.length
  else from -= before?.[0].length ?? 0
  const removal = { offset: from, length: to - from, content: '' }
  return applyEdits(text, comma && !isCommaNext ? [removal, comma] : [removal])
}

/** The edit that deletes the comma after a node, if there is one. */
function commaAfter(text: string, node: Node): Edit | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  const offset = scanner.getTokenOffset()
  return text[offset] === ',' ? { offset, length: 1, content: '' } : undefined
}

function lineStart(text: string, offset: number): number {
  return Math.max(text.lastIndexOf('\n', offset - 1), text.lastIndexOf('\r', offset - 1)) + 1
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? ''
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
}

export function lineEnding(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? '\n'
}

function printInline(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(printInline).join(', ')}]`
  if (!isObject(value)) return JSON.stringify(value)
  const entries = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${printInline(item)}`)
  return entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}'
}

/** A value as a person would type it into `text`: blocks a key to a line, short lists on one. */
function print(value: Json, text: string, indent: string): string {
  const inline = printInline(value)
  const isShortList = Array.isArray(value) && (inline.length <= INLINE_CHARACTERS || !value.some(isObject))
  if (typeof value !== 'object' || value === null || isShortList || inline === '{}') return inline
  const [inner, eol] = [indent + indentUnit(text), lineEnding(text)]
  const lines = Object.entries(value).map(([key, item]) => {
    return `${inner}${Array.isArray(value) ? '' : `${JSON.stringify(key)}: `}${print(item, text, inner)}`
  })
  return `${inline[0]}${eol}${lines.join(`,${eol}`)}${eol}${indent}${inline.at(-1)}`
}
