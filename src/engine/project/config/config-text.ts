/** Changes a config file's text and nothing else about it. */
import { InputError } from '../../../shared/errors'
import { decodeText } from '../../io/files/text'

/** `text` in the encoding of the file that it replaces, byte order mark included. */
export function encodeLike(original: Uint8Array, text: string, file: string): Uint8Array {
  const old = decodeText(original)
  const encode = ENCODERS.find((candidate) => candidate(old).equals(original))
  if (encode) return encode(text)
  if (!text.includes('\uFFFD')) return Buffer.from(text)
  throw new InputError({
    file,
    message: 'This file is not in UTF-8, and saving it would lose the letters shown as \uFFFD.',
    fix: 'Retype them, or save the file as UTF-8 in a text editor.',
  })
}

const ENCODERS: ((text: string) => Buffer)[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\uFEFF${text}`),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
]
