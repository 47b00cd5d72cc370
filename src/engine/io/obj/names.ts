/** OBJ and MTL declare no encoding, and Windows exporters write names in the author's code page. */
import { isUtf8 } from 'node:buffer'

const CODE_PAGES = ['windows-1252', 'gbk', 'euc-kr', 'shift_jis', 'big5', 'windows-1251', 'windows-1250']

/**
 * Decodes a group or material name. One in a Windows code page comes out garbled, but stays distinct from the others.
 */
export function nameOf(bytes: Buffer): string {
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1').replaceAll('\u00A0', ' ')
}

/** Lists the ways to decode a file name. Only the files on disk can tell which is right. */
export function spellingsOf(bytes: Buffer): string[] {
  const spellings = isUtf8(bytes) ? [bytes.toString()] : []
  if (bytes.some((byte) => byte > 127)) spellings.push(...CODE_PAGES.map((page) => new TextDecoder(page).decode(bytes)))
  return spellings.map((spelling) => spelling.replace(/^"(.*)"$/, '$1'))
}
