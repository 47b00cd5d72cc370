import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { expect, it } from 'vitest'
import { encodePng } from '../../../../src/engine/core/image/image'
import { readImage, readTexture } from '../../../../src/engine/io/image/read-image'
import { tempFolder } from '../../../helpers/temp-folder'

const image = { width: 3, height: 2, data: Uint8Array.from({ length: 24 }, (_, i) => i * 10 + 5) }
const asSharp = () => sharp(image.data, { raw: { width: 3, height: 2, channels: 4 } })

function file(name, bytes) {
  const path = join(tempFolder(), name)
  writeFileSync(path, bytes)
  return path
}

it('reads back the PNG that it writes', async () => {
  const decoded = await readImage(await encodePng(image))
  expect({ ...decoded, data: Uint8Array.from(decoded.data) }).toEqual(image)
})

it('turns a photograph upright, but not a texture', async () => {
  const bytes = await asSharp().withMetadata({ orientation: 6 }).jpeg().toBuffer()
  expect(await readImage(bytes)).toMatchObject({ width: 2, height: 3 })
  expect(await readImage(bytes, { asStored: true })).toMatchObject({ width: 3, height: 2 })
})

it.each(['b-w', 'grey16', 'rgb16'])('gives four bytes a pixel for a %s image', async (space) => {
  expect((await readImage(await asSharp().toColourspace(space).png().toBuffer())).data).toHaveLength(24)
})

it('passes PNG and JPEG textures through by content, and converts others', async () => {
  const jpeg = await asSharp().jpeg().toBuffer()
  expect(await readTexture(file('wool plaid.PNG', jpeg))).toEqual({
    name: 'wool plaid',
    mimeType: 'image/jpeg',
    bytes: jpeg,
  })
  const converted = await readTexture(file('wool.webp', await asSharp().webp({ lossless: true }).toBuffer()))
  expect(converted.mimeType).toBe('image/png')
  expect(Uint8Array.from((await readImage(converted.bytes)).data)).toEqual(image.data)
})

it('names the file when it is missing, empty, cut short or not an image', async () => {
  const png = await encodePng(image)
  const jpeg = await asSharp().jpeg().toBuffer()
  const contents = ['', 'v 0 0 0', png.subarray(0, 45), jpeg.subarray(0, -9)]
  for (const path of [join(tempFolder(), 'gone.png'), ...contents.map((bytes) => file('bad.png', bytes))]) {
    await expect(readTexture(path)).rejects.toMatchObject({ problem: { file: path } })
    await expect(readImage(path)).rejects.toMatchObject({ problem: { file: path } })
  }
})

it('refuses too many pixels from the header alone', async () => {
  const jpeg = await asSharp().jpeg().toBuffer()
  const frame = jpeg.indexOf('ffc0', 0, 'hex')
  jpeg.writeUInt16BE(20_000, frame + 5)
  jpeg.writeUInt16BE(20_000, frame + 7)
  await expect(readTexture(file('huge.jpg', jpeg))).rejects.toThrow('16384 x 16384')
  await expect(readImage(jpeg)).rejects.toThrow('16384 x 16384')
})

const noise = () =>
  sharp({ create: { width: 64, height: 48, channels: 3, noise: { type: 'gaussian', mean: 128, sigma: 60 } } })
const PRIVATE = { IFD0: { Artist: 'Private author' }, IFD3: { GPSLatitudeRef: 'S', GPSLatitude: '41/1 17/1 0/1' } }

it.each([
  ['PNG', (image) => image.png()],
  ['paletted PNG', (image) => image.png({ palette: true })],
  ['JPEG', (image) => image.jpeg()],
  ['progressive JPEG', (image) => image.jpeg({ progressive: true })],
])('removes the metadata of a %s and keeps its compressed pixels', async (_, encode) => {
  const tagged = await encode(
    noise().withExif(PRIVATE).withXmp('<x:xmpmeta xmlns:x="adobe:ns:meta/">Private note</x:xmpmeta>'),
  ).toBuffer()
  // Phones append a second picture, with metadata of its own.
  const bytes = Buffer.concat([tagged, tagged])
  expect(bytes.includes('Private author')).toBe(true)
  const clean = Buffer.from((await readTexture(file('photo', bytes))).bytes)
  expect(clean.includes('Private')).toBe(false)
  const { exif, xmp, comments } = await sharp(clean).metadata()
  expect([exif, xmp, comments]).toEqual([undefined, undefined, undefined])
  expect(tagged.includes(clean.subarray(-400))).toBe(true)
  expect(await readImage(clean, { asStored: true })).toEqual(await readImage(tagged, { asStored: true }))
})

it.each([
  ['WebP', (image) => image.webp()],
  ['CMYK JPEG', (image) => image.toColourspace('cmyk').jpeg()],
])('turns a %s into a PNG without its metadata', async (_, encode) => {
  const { mimeType, bytes } = await readTexture(file('photo', await encode(noise().withExif(PRIVATE)).toBuffer()))
  expect([mimeType, Buffer.from(bytes).includes('Private')]).toEqual(['image/png', false])
})
