/**
 * Removes from a PNG or JPEG all that a decoder does not need: EXIF, XMP, comments, thumbnails, colour profiles, which
 * glTF ignores, and anything after the image's end. The compressed pixels are copied as they are.
 */

/** The chunks that change the decoded pixels. */
const PNG_CHUNKS = new Set(['IHDR', 'PLTE', 'tRNS', 'gAMA', 'cHRM', 'sRGB', 'sBIT', 'IDAT', 'IEND'])
const PNG_SIGNATURE_BYTES = 8
/** A chunk's length, type and checksum. */
const PNG_CHUNK_FRAME_BYTES = 12

const JPEG = { baseline: 0xc0, progressive: 0xc2, end: 0xd9, scan: 0xda, jfif: 0xe0, adobe: 0xee, comment: 0xfe }
/** JFIF and Adobe segments say how the colours are coded. One that is longer than this holds more, such as a thumbnail. */
const CODING_SEGMENT_BYTES = 18

export interface StrippedImage {
  bytes: Uint8Array
  /** False for a JPEG that games cannot decode, such as a CMYK or a lossless one. */
  isPortable: boolean
}

/** Returns the image without its metadata, or undefined for a file that stops before its closing mark. */
export function stripMetadata(bytes: Uint8Array, type: 'png' | 'jpeg'): StrippedImage | undefined {
  const view = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  const kept = type === 'png' ? pngPieces(view) : jpegPieces(view)
  if (!kept) return undefined
  const length = kept.reduce((sum, piece) => sum + piece.length, 0)
  return {
    bytes: length === bytes.length ? bytes : Buffer.concat(kept, length),
    isPortable: type === 'png' || kept.some(isPortableFrame),
  }
}

function pngPieces(bytes: Buffer): Buffer[] | undefined {
  const kept = [bytes.subarray(0, PNG_SIGNATURE_BYTES)]
  for (let at = PNG_SIGNATURE_BYTES; at + PNG_CHUNK_FRAME_BYTES <= bytes.length; ) {
    const type = bytes.toString('latin1', at + 4, at + 8)
    const end = at + PNG_CHUNK_FRAME_BYTES + bytes.readUInt32BE(at)
    if (PNG_CHUNKS.has(type)) kept.push(bytes.subarray(at, end))
    if (type === 'IEND') return kept
    at = end
  }
  return undefined
}

function jpegPieces(bytes: Buffer): Buffer[] | undefined {
  const kept = [bytes.subarray(0, 2)]
  for (let at = nextMarker(bytes, 2); at + 2 <= bytes.length; ) {
    const marker = bytes[at + 1]
    if (marker === JPEG.end) return [...kept, bytes.subarray(at, at + 2)]
    if (at + 4 > bytes.length) break
    const end = at + 2 + bytes.readUInt16BE(at + 2)
    const next = nextMarker(bytes, end)
    const isMetadata = marker >= JPEG.jfif && marker <= JPEG.comment
    const isCoding = (marker === JPEG.jfif || marker === JPEG.adobe) && end - at <= CODING_SEGMENT_BYTES
    if (!isMetadata || isCoding) kept.push(bytes.subarray(at, marker === JPEG.scan ? next : end))
    at = next
  }
  return undefined
}

/** Passes over a scan's data, in which 0xff is followed by a zero, by padding or by a restart marker. */
function nextMarker(bytes: Buffer, from: number): number {
  for (let at = bytes.indexOf(0xff, from); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const code = bytes[at + 1]
    if (code > 0 && code < 0xff && (code < 0xd0 || code > 0xd7)) return at
  }
  return bytes.length
}

/** Whether a segment is the header of an eight-bit Huffman-coded frame with up to three channels. */
function isPortableFrame(segment: Buffer): boolean {
  return segment[1] >= JPEG.baseline && segment[1] <= JPEG.progressive && segment[4] === 8 && segment[9] <= 3
}
