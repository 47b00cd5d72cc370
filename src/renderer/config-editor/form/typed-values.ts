/** Between what an artist types into a field and the value that the config holds. */
import type { Json } from '../../../shared/config/json'
import { parseJsonc } from '../../../shared/config/jsonc'
import type { Shape } from '../../../shared/config/shape'

export type Reading = { value: Json } | { fault: string }

const METRES: Record<string, number | undefined> = { mm: 0.001, cm: 0.01, m: 1, in: 0.0254 }
const LENGTH = /^(.*\d)\s*(mm|cm|m|in)$/i
/** Thousands, set apart as in any locale. A point or a comma does this only in a field for whole numbers. */
const GROUPED = /^[-+]?[1-9]\d{0,2}([\s'’]\d{3})+([.,]\d*)?$/
const GROUPED_WHOLE = /^[-+]?[1-9]\d{0,2}([.,]\d{3})+$/

export interface NumberRules {
  whole?: boolean
  /** The field's own unit. If it is a length, what is typed may name another. */
  unit?: string
}

/** A decimal comma is taken, except in `2,200`, which could be either unless the field is for whole numbers. */
export function readNumber(typed: string, { whole, unit = '' }: NumberRules = {}): Reading {
  let text = typed.trim().replace('−', '-')
  const [own, length] = [METRES[unit], LENGTH.exec(text)]
  if (own && length) {
    const reading = readNumber(length[1])
    const factor = (METRES[length[2].toLowerCase()] ?? own) / own
    return 'value' in reading ? readNumber((Number(reading.value) * factor).toPrecision(10), { whole }) : reading
  }
  if (GROUPED.test(text)) text = text.replace(/[\s'’]/g, '')
  if (whole && GROUPED_WHOLE.test(text)) text = text.replace(/[.,]/g, '')
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(text))
    return { fault: `Write ${text.replace(',', '')} or ${text.replace(',', '.')}.` }
  const value = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text.replace(',', '.')) : Number.NaN
  if (!Number.isFinite(value)) return { fault: 'Type a number.' }
  return whole && !Number.isInteger(value) ? { fault: 'Type a whole number.' } : { value }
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
  if (shape?.kind === 'number') return readNumber(text, shape)
  const value = parsed(text)
  if (value !== undefined) return { value }
  return /^\s*[[{"]/.test(text) ? { fault: 'This is not complete JSON yet.' } : { value: text }
}

export function typedForm(shape: Shape | undefined, value: Json | undefined): string {
  if (value === undefined || value === null) return ''
  const isBare = typeof value === 'string' && (shape?.kind === 'text' || parsed(value) === undefined)
  return isBare ? value : JSON.stringify(value)
}
