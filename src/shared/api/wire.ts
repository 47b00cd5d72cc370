/** The API's encoding over HTTP. CBOR keeps typed arrays as they are, which JSON cannot. */
import { Encoder } from 'cbor-x/index-no-eval'

const codec = new Encoder({ useRecords: false, mapsAsObjects: true, tagUint8Array: true, copyBuffers: true })

const FRAME_HEADER_BYTES = 4

export function encodeMessage(value: unknown): Uint8Array<ArrayBuffer> {
  return new Uint8Array(codec.encode(value))
}

export function decodeMessage(bytes: Uint8Array): unknown {
  return codec.decode(bytes)
}

/** Encodes a message with its length in front, for the stream of events. */
export function encodeFrame(value: unknown): Uint8Array {
  const message = codec.encode(value)
  const frame = new Uint8Array(FRAME_HEADER_BYTES + message.length)
  new DataView(frame.buffer).setUint32(0, message.length)
  frame.set(message, FRAME_HEADER_BYTES)
  return frame
}

/** Returns a function that takes the stream's chunks, however they were cut, and gives each whole message. */
export function frameReader(onMessage: (message: unknown) => void): (chunk: Uint8Array) => void {
  let pending = new Uint8Array(FRAME_HEADER_BYTES)
  let filled = 0
  let inHeader = true
  return (chunk) => {
    for (let offset = 0; offset < chunk.length; ) {
      const piece = chunk.subarray(offset, offset + pending.length - filled)
      pending.set(piece, filled)
      filled += piece.length
      offset += piece.length
      if (filled < pending.length) return
      if (!inHeader) onMessage(decodeMessage(pending))
      pending = new Uint8Array(inHeader ? new DataView(pending.buffer).getUint32(0) : FRAME_HEADER_BYTES)
      filled = 0
      inHeader = !inHeader
    }
  }
}
