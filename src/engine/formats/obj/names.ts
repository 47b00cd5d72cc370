/** OBJ and MTL declare no encoding, and Windows exporters write names in the author's code page. */
import { isUtf8 } from 'node:buffer'
import { isAbsolute, join, parse, resolve, win32 } from 'node:path'
import { fileInAnyCase } from '../../files/any-case'

const CODE_PAGES = ['windows-1252', 'gbk', 'euc-kr', 'shift_jis', 'big5', 'windows-1251', 'windows-1250']

/** A group or material name. One in a code page is garbled, but stays distinct from the others. */
export function nameOf(bytes: Buffer): string {
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1').replaceAll('\u00A0', ' ')
}

/** What a file name may have been to its author. Only the files on disk can tell which reading is right. */
export function spellingsOf(bytes: Buffer): string[] {
  const spellings = isUtf8(bytes) ? [bytes.toString()] : []
  if (bytes.some((byte) => byte > 127)) spellings.push(...CODE_PAGES.map((page) => new TextDecoder(page).decode(bytes)))
  return spellings.map((spelling) => spelling.replace(/^"(.*)"$/, '$1'))
}

export interface FoundFile {
  path: string
  /** False when the file is in another folder, or under another spelling, than was written. */
  asWritten: boolean
}

/**
 * Finds a side file as written, or else by ever shorter ends of its path under each folder, in any letter case.
 * `dependOn` hears of each place tried, since a file that appears there later changes the answer.
 */
export function findSideFile(
  spellings: string[],
  folders: string[],
  dependOn: (path: string) => void,
): FoundFile | undefined {
  for (const spelling of spellings) {
    for (const [attempt, wanted] of placesFor(spelling, folders).entries()) {
      const path = fileInAnyCase(wanted)
      dependOn(path ?? wanted)
      if (path) return { path, asWritten: path === wanted && attempt === 0 && !isForeign(spelling) }
    }
  }
  return undefined
}

function isForeign(written: string): boolean {
  return win32.isAbsolute(written) && !isAbsolute(written)
}

function placesFor(written: string, folders: string[]): string[] {
  const segments = written.split(/[\\/]+/).filter((segment) => segment && segment !== '.')
  const places = []
  // Opening a network path sends the user's Windows sign-in to that host, so a file may name only its own share.
  const isOtherShare = /^[\\/]{2}/.test(written) && parse(resolve(written)).root !== parse(folders[0]).root
  if (isAbsolute(written) && !isOtherShare) places.push(resolve(written))
  const first = Math.max(win32.isAbsolute(written) ? 1 : 0, segments.length - 16)
  for (let start = first; start < segments.length; start++) {
    for (const folder of folders) places.push(join(folder, ...segments.slice(start)))
  }
  return places
}
