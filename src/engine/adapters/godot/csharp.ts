/** Fills a template of C#, so that no value can become code. */
import { InputError, type Problem } from '../../../shared/errors'
import { didYouMean } from '../../core/names/nearest'

/** Matches a whole verbatim string, plain string or comment, or else a placeholder outside all of them. */
const PIECE = /(?:\$@|@\$?)"(?:[^"]|"")*"|\$?"(?:[^"\\\n]|\\.)*"|\/\/.*|\{\w+\}/g
const PLACEHOLDER = /\{(\w+)\}/g
const NAME_OR_NUMBER = /^([\p{L}_][\p{L}\p{Nd}\p{M}_]*|-?\d+(\.\d+)?)$/u
const SHORT_ESCAPES: Record<string, string> = { '\\': '\\\\', '"': '\\"', '\n': '\\n', '\r': '\\r', '\t': '\\t' }

/** The inside of a string literal. C# also ends a line at U+0085, U+2028 and U+2029. */
export function escapeString(text: string): string {
  return text.replace(
    /[\\"\p{Cc}\p{Cs}\u2028\u2029]/gu,
    (character) => SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

/** Fills a template's placeholders. Inside quotes a value is escaped; outside them it must be a name or a number. */
export function fillTemplate(
  template: string,
  values: Record<string, string>,
  where: Pick<Problem, 'file' | 'place'>,
): string {
  function valueNamed(name: string): string {
    if (Object.hasOwn(values, name)) return values[name]
    throw new InputError({
      ...where,
      message: `There is no placeholder {${name}}.`,
      fix: didYouMean(name, Object.keys(values)),
    })
  }
  return template.replace(PIECE, (piece) =>
    piece.replace(PLACEHOLDER, (placeholder, name: string) => {
      const value = valueNamed(name)
      if (piece !== placeholder) return escapeWithin(piece, value)
      if (NAME_OR_NUMBER.test(value)) return value
      const message = `${placeholder} is ${JSON.stringify(value)}, which is not a name or a number in C#.`
      throw new InputError({ ...where, message, fix: 'Put it in quotes in the template, or change the value.' })
    }),
  )
}

function escapeWithin(piece: string, value: string): string {
  const prefix = /^[$@]*/.exec(piece)?.[0] ?? ''
  const text = prefix.includes('@') ? value.replaceAll('"', '""') : escapeString(value)
  return prefix.includes('$') ? text.replace(/[{}]/g, '$&$&') : text
}
