import { open } from 'node:fs/promises'
import type { Image } from '../../engine/core/image/image'
import { readImage } from '../../engine/io/image/read-image'
import { InputError } from '../../shared/errors'

/** No editor takes more, and a phone's 48 megapixels would only slow every check. */
const LONGEST_SIDE = 2048

/** What phones and cameras save that cannot be decoded, by the start of the file: its name is often wrong. */
const UNREADABLE: [RegExp, name: string, fix: string][] = [
  [
    /^.{4}ftyp(hei|hev|mif1|msf1)/s,
    'a HEIC photo',
    'Export it as a JPEG. On an iPhone, Settings > Camera > Formats > Most Compatible saves JPEGs.',
  ],
  [/^(.{4}ftypcrx|FUJIFILM|IIRO|IIU\0)/s, 'a camera raw file', 'Export it as a JPEG.'],
  [/^.{4}ftyp(qt|mp4|iso|3gp)/s, 'a video', 'Save one frame of it as a JPEG.'],
  [/^(\xff\n|.{4}JXL )/s, 'a JPEG XL picture', 'Export it as an ordinary JPEG.'],
  [/^BM/, 'a BMP picture', 'Save it as a PNG.'],
  [/^%PDF/, 'a PDF', 'Save the picture in it as a JPEG.'],
]

/** A photo's pixels alone: upright, in sRGB, and without its metadata. */
export async function readPhoto(file: string): Promise<Image> {
  try {
    return await readImage(file, { maxSide: LONGEST_SIDE })
  } catch (error) {
    const start = await startOf(file).catch(() => '')
    const [, name, fix] = UNREADABLE.find(([signature]) => signature.test(start)) ?? []
    if (!name) throw error
    throw new InputError({ file, message: `The file is ${name}, which cannot be read.`, fix })
  }
}

async function startOf(file: string): Promise<string> {
  const handle = await open(file)
  const { buffer } = await handle.read(Buffer.alloc(16)).finally(() => handle.close())
  return buffer.toString('latin1')
}
