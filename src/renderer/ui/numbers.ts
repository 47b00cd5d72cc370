/**
 * Numbers as the user types and reads them. React Aria's parser is not used, because it drops a thousands sign wherever
 * that stands: it reads `1,5` as 15 in English, and `1.5` as 15 in German.
 */

export type NumberReading = { value: number } | { fault: string }

export interface NumberRules {
  whole?: boolean
  /** The field's own unit. If it is a length, what is typed may name another. */
  unit?: string
}

const METRES: Record<string, number | undefined> = { mm: 0.001, cm: 0.01, m: 1, in: 0.0254 }
const LENGTH = /^(.*\d)\s*(mm|cm|m|in)$/i
/** Thousands that are set apart by a space or an apostrophe, which no locale uses for decimals. */
const GROUPED = /^[-+]?[1-9]\d{0,2}([\s'’]\d{3})+([.,]\d*)?$/
const GROUPED_WHOLE = /^[-+]?[1-9]\d{0,2}([.,]\d{3})+$/
/** A number such as `2,200` or `2.200`, whose sign could mark thousands or decimals. */
const TWO_READINGS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/

let decimalSign: '.' | ',' = '.'

export function setNumberLocale(locale: string): void {
  try {
    decimalSign = (1.5).toLocaleString(locale).includes(',') ? ',' : '.'
  } catch {
    // A Linux system may name a locale, such as `C`, that is no language tag.
    decimalSign = '.'
  }
}

/** A number as a field shows it, which `readNumber` reads back unchanged. */
export const numberText = (value: number): string => String(value).replace('.', decimalSign)

/** Both decimal signs are taken, except where the one that the locale does not use could mark thousands. */
export function readNumber(typed: string, { whole, unit = '' }: NumberRules = {}): NumberReading {
  const text = typed.trim().replace('−', '-')
  const [own, length] = [METRES[unit], LENGTH.exec(text)]
  const factor = own && length ? (METRES[length[2].toLowerCase()] ?? own) / own : 1
  const reading = readDigits(own && length ? length[1] : text, Boolean(whole) && factor === 1)
  if ('fault' in reading) return reading
  const value = factor === 1 ? reading.value : Number((reading.value * factor).toPrecision(10))
  return whole && !Number.isInteger(value) ? { fault: 'Type a whole number.' } : { value }
}

function readDigits(typed: string, whole: boolean): NumberReading {
  let text = GROUPED.test(typed) ? typed.replace(/[\s'’]/g, '') : typed
  if (whole && GROUPED_WHOLE.test(text)) text = text.replace(/[.,]/g, '')
  if (TWO_READINGS.test(text) && !text.includes(decimalSign))
    return { fault: `Write ${text.replace(/[.,]/, '')} or ${text.replace(/[.,]/, decimalSign)}.` }
  const value = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text.replace(',', '.')) : Number.NaN
  return Number.isFinite(value) ? { value } : { fault: 'Type a number.' }
}

/** Splits a typed list of numbers. Where the comma is the decimal sign, it parts numbers only before a space. */
export const splitNumbers = (typed: string): string[] => typed.split(decimalSign === ',' ? /,?[\s;]+/ : /[\s,;]+/)
