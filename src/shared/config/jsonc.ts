/** Reads JSON with comments strictly: whatever could be read in two ways is refused, with its line and its cause. */
import { findNodeAtLocation, type Node, type ParseErrorCode, parse, printParseErrorCode, visit } from 'jsonc-parser'
import { InputError, type Problem } from '../errors'
import { LIMITS } from '../limits'
import type { Finding } from './finding'
import { isObject, type Json, type JsonObject, type KeyPath } from './json'

export const JSONC_OPTIONS = { allowTrailingComma: true }
export const BACKSLASH_FIX = 'Write paths with forward slashes (draped/skirt.obj), or double each backslash.'

type Cause = Pick<Problem, 'message' | 'fix'>

const SYNTAX_CAUSES: Record<string, Cause> = {
  CommaExpected: { message: 'A comma is missing before this.' },
  ColonExpected: { message: 'A colon is missing after the key.' },
  ValueExpected: { message: 'A value is missing here.' },
  PropertyNameExpected: { message: 'A key in double quotes should come here.', fix: 'A decimal is written 0.5.' },
  CloseBraceExpected: { message: 'The file ends before a { is closed.', fix: 'It may have been cut short.' },
  CloseBracketExpected: { message: 'A [ is never closed.', fix: 'Add the missing ].' },
  EndOfFileExpected: { message: 'There is more text after the last }.', fix: 'Look for a } too many above it.' },
  UnexpectedEndOfComment: { message: 'A /* comment is never closed.', fix: 'End it with */.' },
  UnexpectedEndOfString: { message: 'This text has no closing quote.' },
  InvalidCharacter: { message: 'This text holds a tab or another control character.', fix: 'Remove it.' },
}

function syntaxCause(code: ParseErrorCode, token: string): Cause {
  const name = printParseErrorCode(code)
  if (token.startsWith('"') && token.includes('\\') && /Escape|Unicode|EndOfString/.test(name)) {
    return { message: 'A single backslash starts an escape in JSON, so this cannot be read.', fix: BACKSLASH_FIX }
  }
  if (token.includes('\0')) return { message: 'This is not a text file.', fix: 'Choose a config saved as UTF-8.' }
  if (/^['‘’“”„]/.test(token)) return { message: 'JSON takes only straight double quotes.', fix: 'Retype them as ".' }
  if (/^\s/.test(token)) return { message: 'There is a non-breaking or other special space here.', fix: 'Retype it.' }
  return (
    SYNTAX_CAUSES[name] ?? {
      message: `${JSON.stringify(token.slice(0, 30))} is not JSON.`,
      fix: 'Keys and text go in double quotes, numbers look like 0.5, true and false are lower case, and comments start with //.',
    }
  )
}

/** A fault in a config's text. */
export class JsoncError extends InputError {
  constructor(readonly finding: Finding) {
    const { message, file, place, fix } = finding
    super({ message, file, place, fix })
  }
}

/** Keys such as `_comment`, with which plain JSON files carry notes. */
export function isNoteKey(key: string): boolean {
  return /^(_|\/\/|\$)/.test(key)
}

export function lineAndColumn(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split(/\r\n?|\n/)
  return { line: lines.length, column: lines[lines.length - 1].length + 1 }
}

/** The object that a config's text holds. Throws a `JsoncError` at the first fault. */
export function parseJsonc(text: string, file: string): JsonObject {
  const top: Json[] = []
  const open: (Json[] | JsonObject)[] = [top]
  let key = ''

  function refuse(cause: Cause, from: number, length: number): never {
    const { line, column } = lineAndColumn(text, from)
    const place = `line ${line}, column ${column}`
    throw new JsoncError({ ...cause, file, place, severity: 'error', path: [], span: { from, to: from + length } })
  }
  function add(value: Json): void {
    const parent = open[open.length - 1]
    if (Array.isArray(parent)) parent.push(value)
    else parent[key] = value
  }
  function enter(container: Json[] | JsonObject, offset: number): void {
    if (open.length > LIMITS.jsonDepth) refuse({ message: `Brackets nest over ${LIMITS.jsonDepth} deep.` }, offset, 1)
    add(container)
    open.push(container)
  }

  visit(
    text,
    {
      onObjectBegin: (offset) => enter({}, offset),
      onArrayBegin: (offset) => enter([], offset),
      onObjectEnd: () => open.pop(),
      onArrayEnd: () => open.pop(),
      onObjectProperty(name, offset, length) {
        const cause = keyFault(name, open[open.length - 1]) ?? valueFault(name)
        if (cause) refuse(cause, offset, length)
        key = name
      },
      onLiteralValue(value, offset, length) {
        const cause = isNoteKey(key) ? undefined : valueFault(value)
        if (cause) refuse(cause, offset, length)
        add(value)
      },
      onError: (code, offset, length) => refuse(syntaxCause(code, text.slice(offset, offset + length)), offset, length),
    },
    { ...JSONC_OPTIONS, allowEmptyContent: true },
  )
  const [root] = top
  if (isObject(root)) return root
  const message = root === undefined ? 'The file is empty.' : 'This is not a config.'
  return refuse({ message, fix: 'A config is one block of keys in { }.' }, 0, 0)
}

/** As much of a config as can be read, for text that may be half typed. */
export function looseJson(text: string): JsonObject {
  const json: unknown = parse(text, [], JSONC_OPTIONS)
  return isObject(json) ? json : {}
}

function keyFault(name: string, siblings: object): Cause | undefined {
  if (name === '__proto__') return { message: '"__proto__" cannot be a key.', fix: 'Rename it.' }
  if (!Object.hasOwn(siblings, name) || isNoteKey(name)) return undefined
  return { message: `"${name}" is given twice in one block.`, fix: 'Keep the one that you mean.' }
}

function valueFault(value: Json): Cause | undefined {
  if (typeof value === 'number' && !Number.isFinite(value)) return { message: 'This number is too large.' }
  if (typeof value !== 'string' || !value.includes('\uFFFD')) return undefined
  return { message: 'A letter here cannot be read, as the file is not in UTF-8.', fix: 'Save it again as UTF-8.' }
}

/** The deepest node that exists on the way to a key: the key's name, or a list's item. */
export function nodeNear(tree: Node, path: KeyPath): Node {
  for (let depth = path.length; depth > 0; depth--) {
    const node = findNodeAtLocation(tree, path.slice(0, depth))
    if (node) return node.parent?.type === 'property' ? (node.parent.children?.[0] ?? node) : node
  }
  return { ...tree, length: 1 }
}
