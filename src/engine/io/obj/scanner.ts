/** Reads the statements of an OBJ or MTL file as bytes, a block at a time, so that no file is held whole. */
import { closeSync, openSync, readSync } from 'node:fs'
import { InputError } from '../../../shared/errors'
import { errorCode } from '../files/file-error'

const BLOCK_BYTES = 1024 ** 2
const LONGEST_STATEMENT_BYTES = 16 * 1024 ** 2
const TAB = 9
const LINE_FEED = 10
const RETURN = 13
const SPACE = 32
const HASH = 35
const PLUS = 43
const COMMA = 44
const MINUS = 45
const POINT = 46
const ZERO = 48
const BACKSLASH = 92
const LOWER_CASE = 32
const LETTER_E = 101
const UTF16_MARKS: Record<string, string | undefined> = { fffe: 'utf-16le', feff: 'utf-16be' }
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => 10 ** power)

/** A cursor over whole statements. Its block always ends with a line break, so no loop needs a bounds check. */
export class Scanner {
  bytes: Buffer = Buffer.alloc(0)
  at = 0
  line = 1
  /** The latest lines with a decimal comma and with a decimal point, or 0. */
  commaLine = 0
  pointLine = 0
  /** The file's last line, if the file stops right after a digit, sign or point with no line break. Otherwise empty. */
  openLine = ''

  constructor(readonly path: string) {}

  /** Calls `readStatement` with the cursor on the first word of each statement. */
  scan(readStatement: () => void): void {
    let pending: Buffer = Buffer.alloc(0)
    for (const block of blocksOf(this.path)) {
      if (block.includes(0)) {
        throw new InputError({
          file: this.path,
          message: 'This is not a text file, or it is damaged: it holds zero bytes.',
          fix: 'Export the garment again, as OBJ.',
        })
      }
      const bytes = pending.length ? Buffer.concat([pending, block]) : block
      const end = endOfLastStatement(bytes)
      this.scanBlock(bytes.subarray(0, end), readStatement)
      pending = bytes.subarray(end)
      if (pending.length > LONGEST_STATEMENT_BYTES) this.fail('This line is over 16 MB long.')
    }
    if (/[-.\d]/.test(pending.toString('latin1', pending.length - 1))) this.openLine = pending.toString('latin1').trim()
    this.scanBlock(Buffer.concat([pending, Buffer.from('\n\n')]), readStatement)
  }

  private scanBlock(bytes: Buffer, readStatement: () => void): void {
    this.bytes = bytes
    this.at = 0
    while (this.at < bytes.length) {
      if (this.hasWord()) readStatement()
      let at = this.at
      while (bytes[at] !== LINE_FEED && bytes[at] !== RETURN) at++
      this.at = at + (bytes[at] === RETURN && bytes[at + 1] === LINE_FEED ? 2 : 1)
      this.line++
    }
  }

  /** Moves to the statement's next word. False at its end or at a comment. */
  hasWord(): boolean {
    const { bytes } = this
    for (;;) {
      const byte = bytes[this.at]
      if (byte > HASH && byte < 128 && byte !== BACKSLASH) return true
      if (byte === LINE_FEED || byte === RETURN) return false
      const blank = byte === SPACE || byte === TAB ? 1 : this.skipUnusualBlank()
      if (blank === 0) return byte > SPACE && byte !== HASH
      this.at += blank
    }
  }

  /** The length of the line continuation, no-break space or byte order mark at the cursor, or 0. */
  private skipUnusualBlank(): number {
    const { bytes, at } = this
    if (bytes[at] === 0xc2 && bytes[at + 1] === 0xa0) return 2
    if (bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf) return 3
    if (bytes[at] !== BACKSLASH) return 0
    let end = at + 1
    while (bytes[end] === SPACE || bytes[end] === TAB) end++
    if (bytes[end] !== LINE_FEED && bytes[end] !== RETURN) return 0
    this.line++
    return end - at + (bytes[end] === RETURN && bytes[end + 1] === LINE_FEED ? 2 : 1)
  }

  /** The next word, in lower case. */
  keyword(): string {
    const start = this.at
    while (this.bytes[this.at] > SPACE && this.bytes[this.at] !== 0xc2) this.at++
    return this.bytes.toString('latin1', start, this.at).toLowerCase()
  }

  /** The rest of the line, undecoded. Names may hold spaces, `#` and backslashes. */
  rest(): Buffer {
    const { bytes } = this
    this.hasWord()
    const start = this.at
    while (bytes[this.at] !== LINE_FEED && bytes[this.at] !== RETURN) this.at++
    let end = this.at
    while (end > start && bytes[end - 1] <= SPACE) end--
    return Buffer.from(bytes.subarray(start, end))
  }

  /** A finite number with a decimal point or comma. A comma before a blank is taken as a separator. */
  number(): number {
    const { bytes } = this
    const start = this.at
    let at = bytes[start] === MINUS || bytes[start] === PLUS ? start + 1 : start
    const first = at
    let value = 0
    let digit = bytes[at] - ZERO
    for (; digit >= 0 && digit <= 9; digit = bytes[++at] - ZERO) value = value * 10 + digit
    let digits = at - first
    if (bytes[at] === POINT || (bytes[at] === COMMA && bytes[at + 1] > SPACE)) {
      if (bytes[at] === COMMA) this.commaLine = this.line
      else this.pointLine = this.line
      const fraction = ++at
      for (digit = bytes[at] - ZERO; digit >= 0 && digit <= 9; digit = bytes[++at] - ZERO) value = value * 10 + digit
      digits += at - fraction
      value /= POWERS_OF_TEN[at - fraction]
    }
    if (bytes[at] > SPACE || digits === 0 || digits > 22) return this.unusualNumber(at)
    this.at = at
    return bytes[start] === MINUS ? -value : value
  }

  /**
   * Parses what the fast path does not: exponents, very long numbers and errors. `afterDigits` is where the plain
   * digits stopped.
   */
  private unusualNumber(afterDigits: number): number {
    const { bytes, at: start } = this
    let end = afterDigits
    if ((bytes[end] | LOWER_CASE) === LETTER_E) {
      end += bytes[end + 1] === MINUS || bytes[end + 1] === PLUS ? 2 : 1
      while (bytes[end] >= ZERO && bytes[end] <= ZERO + 9) end++
    }
    const value = end > start ? Number(bytes.toString('latin1', start, end).replace(',', '.')) : Number.NaN
    if (bytes[end] === COMMA && bytes[end + 1] <= SPACE) end++
    const isSpecialValue = bytes[end] === HASH && bytes[end - 1] === POINT // Windows prints NaN as 1.#QNAN.
    if (!this.endsWord(end) || isSpecialValue || !Number.isFinite(Math.fround(value))) {
      this.fail(
        `"${this.wordAt(start)}" is not a finite number.`,
        'A simulation that blew up writes such values: drape the garment and export it again.',
      )
    }
    this.at = end
    return value
  }

  /** Whether a word may stop just before this byte. */
  endsWord(at: number): boolean {
    const byte = this.bytes[at]
    return byte <= SPACE || byte === HASH || byte === BACKSLASH || (byte === 0xc2 && this.bytes[at + 1] === 0xa0)
  }

  /** The word at a place, shortened for a message. */
  wordAt(start: number): string {
    let end = start
    while (this.bytes[end] > SPACE && end < start + 40) end++
    return this.bytes.toString('utf8', start, end)
  }

  fail(message: string, fix = 'The file may be damaged or cut short: export it again.', line = this.line): never {
    throw new InputError({ file: this.path, place: `line ${line}`, message, fix })
  }
}

/** The file's bytes. UTF-16, which PowerShell and Notepad write, is turned into UTF-8. */
function* blocksOf(path: string): Generator<Buffer> {
  let file: number | undefined
  let decoder: InstanceType<typeof TextDecoder> | undefined
  try {
    file = openSync(path, 'r')
    for (let isFirst = true; ; isFirst = false) {
      const room = Buffer.allocUnsafe(BLOCK_BYTES)
      const block = room.subarray(0, readSync(file, room))
      if (block.length === 0) return
      const encoding = isFirst ? UTF16_MARKS[block.toString('hex', 0, 2)] : undefined
      if (encoding) decoder = new TextDecoder(encoding)
      yield decoder ? Buffer.from(decoder.decode(block, { stream: true })) : block
    }
  } catch (error) {
    const fix = 'Close any program that is still writing it, and check its permissions.'
    throw new InputError({ file: path, message: `The file could not be read (${errorCode(error)}).`, fix })
  } finally {
    if (file !== undefined) closeSync(file)
  }
}

/**
 * Returns the offset after the last line break that no backslash continues, or 0. A final CR is not counted, since it
 * may be half of a CRLF.
 */
function endOfLastStatement(bytes: Buffer): number {
  for (let at = bytes.length - 1; at >= 0; at--) {
    const isLoneReturn = bytes[at] === RETURN && at + 1 < bytes.length && bytes[at + 1] !== LINE_FEED
    if (bytes[at] !== LINE_FEED && !isLoneReturn) continue
    let before = at - (bytes[at] === LINE_FEED && bytes[at - 1] === RETURN ? 2 : 1)
    while (bytes[before] === SPACE || bytes[before] === TAB) before--
    if (bytes[before] !== BACKSLASH) return at + 1
  }
  return 0
}
