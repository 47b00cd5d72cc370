import { readFileSync } from 'node:fs'
import type * as z from 'zod'
import { decodeText } from '../files/text'

/** Python writes these bare words for numbers that JSON has none for. */
const STRING_OR_BARE_WORD = /"(?:[^"\\]|\\.)*"|-?Infinity|NaN/g

/** A file that someone else's script wrote. Nothing if it is missing, cut short or of another shape. */
export function readScriptJson<Schema extends z.ZodType>(path: string, schema: Schema): z.infer<Schema> | undefined {
  try {
    const text = decodeText(readFileSync(path))
    return schema.parse(
      JSON.parse(text.replace(STRING_OR_BARE_WORD, (token) => (token.startsWith('"') ? token : 'null'))),
    )
  } catch {
    return undefined
  }
}
