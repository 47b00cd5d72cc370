/** An image smaller than this is not split into a piece of its own. */
const PIECE_BYTES = 64 * 1024
const JSON_START = 20
const CHUNK_HEADER = 8

interface Layout {
  images?: { bufferView?: number }[]
  bufferViews?: { byteOffset?: number; byteLength: number }[]
}

/** Cuts a GLB so that each large image is one piece. Whatever the file holds, the pieces join to give it back. */
export function splitAtImages(file: Buffer): Buffer[] {
  const cuts = [...new Set([0, ...imageEnds(file), file.length])]
    .filter((cut) => Number.isInteger(cut) && cut >= 0 && cut <= file.length)
    .sort((a, b) => a - b)
  return cuts.slice(1).map((end, index) => file.subarray(cuts[index], end))
}

function imageEnds(file: Buffer): number[] {
  try {
    const jsonEnd = JSON_START + file.readUInt32LE(JSON_START - CHUNK_HEADER)
    const { images = [], bufferViews = [] }: Layout = JSON.parse(file.toString('utf8', JSON_START, jsonEnd))
    return images.flatMap(({ bufferView = -1 }) => {
      const { byteOffset = 0, byteLength = 0 } = bufferViews[bufferView] ?? {}
      const start = jsonEnd + CHUNK_HEADER + byteOffset
      return byteLength < PIECE_BYTES ? [] : [start, start + byteLength]
    })
  } catch {
    // A file that is no GLB stays in one piece.
    return []
  }
}
