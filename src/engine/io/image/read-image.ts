import { readFile, stat } from 'node:fs/promises'
import { basename, extname } from 'node:path'
import { InputError, toProblem } from '../../../shared/errors'
import { LIMITS } from '../../../shared/limits'
import type { Texture } from '../../../shared/model'
import { type DecodeOptions, decodeImage, type Image, textureOf, tooManyBytes } from '../../core/image/image'

/** Decodes a file or its bytes, turned upright as its EXIF orientation says. */
export async function readImage(source: Uint8Array | string, options: DecodeOptions = {}): Promise<Image> {
  if (typeof source !== 'string') return decodeImage(source, options)
  return decodeImage(await readImageFile(source), { ...options, name: source })
}

/**
 * Reads an image file as a texture that glTF can hold. A PNG or JPEG keeps its compressed pixels; others become PNG.
 */
export async function readTexture(path: string): Promise<Texture> {
  return textureOf(await readImageFile(path), basename(path, extname(path)), path)
}

async function readImageFile(file: string): Promise<Uint8Array> {
  try {
    if ((await stat(file)).size > LIMITS.imageBytes) throw tooManyBytes(file)
    return await readFile(file)
  } catch (error) {
    if (error instanceof InputError) throw error
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT'
    const message = missing ? 'The image does not exist.' : `The image cannot be opened (${toProblem(error).message}).`
    throw new InputError({ file, message, fix: 'Check the path, and that no other program is writing the file.' })
  }
}
