/** Between what an artist types into a field and the value that the config holds. */
import type { Json } from '../../../shared/config/json'
import { parseJsonc } from '../../../shared/config/jsonc'
import type { Shape } from '../../../shared/config/shape'
import { numberText, readNumber } from '../../ui/numbers'

export type Reading = { value: Json } | { fault: string }

/** Explorer's "Copy as path" adds quotes. */
export const unquoted = (text: string): string => text.replace(/^"(.*)"$/, '$1')

function parsed(text: string): Json | undefined {
  try {
    return parseJsonc(`{ "value": ${text}\n}`, '').value
  } catch {
    // Not JSON, so it is read as plain text.
    return undefined
  }
}

/** The rules for a number in a field that takes one, perhaps among other kinds of value. */
const numberShape = (shape: Shape | undefined): Shape | undefined =>
  (shape?.kind === 'union' ? shape.options : [shape]).find((option) => option?.kind === 'number')

/** Text, numbers and words are typed as they are, and anything else as JSON. */
export function readTyped(shape: Shape | undefined, text: string): Reading {
  if (shape?.kind === 'text') return { value: shape.path ? unquoted(text) : text }
  const number = numberShape(shape)
  if (number && (number === shape || /^\s*[-+−.,\d]/.test(text))) return readNumber(text, number)
  const value = parsed(text)
  if (value !== undefined) return { value }
  return /^\s*[[{"]/.test(text) ? { fault: 'This is not complete JSON yet.' } : { value: text }
}

export function typedForm(shape: Shape | undefined, value: Json | undefined): string {
  if (value === undefined || value === null) return ''
  if (typeof value === 'number' && numberShape(shape)) return numberText(value)
  const isBare = typeof value === 'string' && (shape?.kind === 'text' || parsed(value) === undefined)
  return isBare ? value : JSON.stringify(value)
}
