/** Between what an artist types into a field and the value that the config holds. */
import type { Json } from '../../../shared/config/json'
import { parseJsonc } from '../../../shared/config/jsonc'
import type { Shape } from '../../../shared/config/shape'

export type Reading = { value: Json } | { fault: string }

/** A decimal comma is taken, except in `2,200`, which could be either. */
export function readNumber(typed: string): Reading {
  const text = typed.trim().replace('−', '-')
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(text))
    return { fault: `Write ${text.replace(',', '')} or ${text.replace(',', '.')}.` }
  const value = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text.replace(',', '.')) : Number.NaN
  return Number.isFinite(value) ? { value } : { fault: 'Type a number.' }
}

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

/** Text, numbers and words are typed as they are, and anything else as JSON. */
export function readTyped(shape: Shape | undefined, text: string): Reading {
  if (shape?.kind === 'text') return { value: shape.path ? unquoted(text) : text }
  if (shape?.kind === 'number') return readNumber(text)
  const value = parsed(text)
  if (value !== undefined) return { value }
  return /^\s*[[{"]/.test(text) ? { fault: 'This is not complete JSON yet.' } : { value: text }
}

export function typedForm(shape: Shape | undefined, value: Json | undefined): string {
  if (value === undefined || value === null) return ''
  const isBare = typeof value === 'string' && (shape?.kind === 'text' || parsed(value) === undefined)
  return isBare ? value : JSON.stringify(value)
}
