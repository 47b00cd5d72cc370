import sharp from 'sharp'

const SOURCE = 'src/renderer/icon.svg'
const SOURCE_SIDE = 64
/** What Windows asks for at display scales from 100% to 250%. */
const SIDES = [16, 20, 24, 32, 40, 48, 64, 96, 256]
const HEADER_BYTES = 6
const ENTRY_BYTES = 16

const drawIcon = (side) =>
  sharp(SOURCE, { density: (72 * side) / SOURCE_SIDE })
    .png()
    .toBuffer()

/** An .ico file with each size drawn from the vectors, which is crisper than one picture scaled down. */
export async function windowsIcon() {
  const pictures = await Promise.all(SIDES.map(drawIcon))
  const index = Buffer.alloc(HEADER_BYTES + ENTRY_BYTES * SIDES.length)
  index.writeUInt16LE(1, 2)
  index.writeUInt16LE(SIDES.length, 4)
  let offset = index.length
  for (const [number, picture] of pictures.entries()) {
    const entry = index.subarray(HEADER_BYTES + ENTRY_BYTES * number)
    // Width and height, with 0 for 256; then planes, bits a pixel, and where the picture lies.
    entry.fill(SIDES[number] % 256, 0, 2)
    entry.writeUInt16LE(1, 4)
    entry.writeUInt16LE(32, 6)
    entry.writeUInt32LE(picture.length, 8)
    entry.writeUInt32LE(offset, 12)
    offset += picture.length
  }
  return Buffer.concat([index, ...pictures])
}
