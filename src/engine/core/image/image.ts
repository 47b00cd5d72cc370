import { imageDimensionsFromData } from 'image-dimensions'
import type { Sharp } from 'sharp'
import { InputError, toProblem } from '../../../shared/errors'
import { LIMITS } from '../../../shared/limits'
import type { Texture } from '../../../shared/model'
import { loadSharp } from './load-sharp'
import { stripMetadata } from './strip-metadata'

/** Eight-bit sRGB with straight alpha, four bytes a pixel, from the top left. */
export interface Image {
  width: number
  height: number
  data: Uint8Array
}

export interface DecodeOptions {
  /** What to call bytes in a message. */
  name?: string
  /** Ignores the EXIF rotation and the colour profile, as a game does with a texture. */
  asStored?: boolean
  /** A larger image is scaled down to fit a square of this side. */
  maxSide?: number
}

const SAVE_AGAIN = 'Save it again as a PNG or JPEG.'

/** Decodes an image, turned upright as its EXIF orientation says. */
export async function decodeImage(bytes: Uint8Array, options: DecodeOptions = {}): Promise<Image> {
  const { name, asStored = false, maxSide } = options
  const { data, info } = await withSharp(bytes, name, asStored, (image) => {
    if (maxSide) image.resize(maxSide, maxSide, { fit: 'inside', withoutEnlargement: true })
    return image.toColourspace('srgb').ensureAlpha().raw().toUint8Array()
  })
  return { width: info.width, height: info.height, data }
}

/** Encodes a PNG for speed rather than size. It avoids sharp, whose import takes longer than drawing a picture. */
export async function encodePng({ width, height, data }: Image): Promise<Uint8Array> {
  const { PNG } = await import('pngjs')
  const png = Object.assign(new PNG(), { width, height, data: Buffer.from(data.buffer, data.byteOffset, data.length) })
  const rowAbove = 2
  return PNG.sync.write(png, { filterType: rowAbove, deflateLevel: 1 })
}

/**
 * A texture that glTF can hold, with no metadata. A PNG or JPEG keeps its compressed pixels, and other formats become
 * PNG. `file` is named in messages.
 */
export async function textureOf(bytes: Uint8Array, name: string, file = name): Promise<Texture> {
  if (bytes.length > LIMITS.imageBytes) throw tooManyBytes(file)
  const header = imageDimensionsFromData(bytes)
  if (header?.type === 'png' || header?.type === 'jpeg') {
    if (header.width * header.height > LIMITS.imagePixels) throw tooLarge(file)
    const stripped = stripMetadata(bytes, header.type)
    if (!stripped) throw new InputError({ file, message: 'The image is cut short.', fix: SAVE_AGAIN })
    if (stripped.isPortable) return { name, mimeType: `image/${header.type}`, bytes: stripped.bytes }
  }
  const { data } = await withSharp(bytes, file, true, (image) => image.png().toUint8Array())
  return { name, mimeType: 'image/png', bytes: data }
}

async function withSharp<Result>(
  bytes: Uint8Array,
  file: string | undefined,
  asStored: boolean,
  work: (image: Sharp) => Promise<Result>,
): Promise<Result> {
  const sharp = await loadSharp()
  const limitInputPixels = LIMITS.imagePixels
  try {
    return await work(sharp(bytes, { limitInputPixels, failOn: 'error', autoOrient: !asStored, ignoreIcc: asStored }))
  } catch (error) {
    const reason = toProblem(error).message.split('\n')[0]
    if (reason.includes('pixel limit')) throw tooLarge(file)
    throw new InputError({ file, message: `The file cannot be read as an image (${reason}).`, fix: SAVE_AGAIN })
  }
}

function tooLarge(file: string | undefined): InputError {
  const side = Math.sqrt(LIMITS.imagePixels)
  return new InputError({ file, message: `The image has more than ${side} x ${side} pixels.`, fix: 'Scale it down.' })
}

export function tooManyBytes(file: string): InputError {
  const message = `The image is over ${LIMITS.imageBytes / 1024 ** 2} MB.`
  return new InputError({ file, message, fix: 'Scale it down, or save it as a PNG or JPEG.' })
}
