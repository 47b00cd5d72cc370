import { InputError } from '../../../shared/errors'
import { LIMITS } from '../../../shared/limits'

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}')
/** JSON smaller than this is not inspected, since it cannot exhaust memory whatever it holds. */
const HARMLESS_BYTES = 2 * 1024 ** 2

/** Refuses JSON that would take far more memory to parse than it has bytes. */
export function checkJsonSize(file: string, json: Uint8Array): void {
  if (json.length <= HARMLESS_BYTES) return
  const refuse = (at: number, message: string): InputError =>
    new InputError({ file, place: `JSON byte ${at}`, message, fix: 'Export it again, with only what is needed.' })
  let [depth, values] = [0, 0]
  for (let at = 0; at < json.length; at++) {
    const byte = json[at]
    if (byte === QUOTE) at = closingQuote(json, at)
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--
    else if (byte === COMMA || byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (byte !== COMMA && ++depth > LIMITS.jsonDepth) throw refuse(at, `Brackets nest over ${LIMITS.jsonDepth} deep.`)
      if (++values > LIMITS.gltfValues) throw refuse(at, `Its JSON has over ${LIMITS.gltfValues / 1e6} million values.`)
    }
  }
}

function closingQuote(json: Uint8Array, opening: number): number {
  let at = opening + 1
  while (at < json.length && json[at] !== QUOTE) at += json[at] === BACKSLASH ? 2 : 1
  return at
}
