import { imageDimensionsFromData } from 'image-dimensions'
import type { Material } from '../../../shared/model'
import { loadSharp } from '../../core/image/load-sharp'
import { imagesWithin, replaceTextures } from '../../core/image/textures-within'

/** A texture whose longer side has no more pixels than this is left as it is. */
const SMALLEST_SIDE = 1024
const JPEG_QUALITY = 85

/**
 * The materials for a level of detail, counted from 1. A game loads each level's GLB with textures of its own, so each
 * level halves their sides, as the mip maps that it is drawn with do.
 */
export async function withLodTextures(materials: Material[], level: number): Promise<Material[]> {
  const scaled = new Map<Uint8Array, Uint8Array>()
  await Promise.all(imagesWithin(materials).map(async (image) => scaled.set(image, await halved(image, level))))
  return replaceTextures(materials, (texture) => {
    const bytes = scaled.get(texture.bytes) as Uint8Array
    return bytes === texture.bytes ? texture : { ...texture, bytes }
  })
}

async function halved(image: Uint8Array, times: number): Promise<Uint8Array> {
  const { width = 0, height = 0, type } = imageDimensionsFromData(image) ?? {}
  const divisor = 2 ** Math.min(times, Math.floor(Math.log2(Math.max(width, height) / SMALLEST_SIDE)))
  if (divisor < 2) return image
  const sharp = await loadSharp()
  const resized = sharp(image, { ignoreIcc: true }).resize(Math.ceil(width / divisor), Math.ceil(height / divisor), {
    fit: 'fill',
  })
  const { chromaSubsampling } = await resized.metadata()
  const jpeg = { quality: JPEG_QUALITY, chromaSubsampling: chromaSubsampling === '4:2:0' ? '4:2:0' : '4:4:4' }
  const bytes = await (type === 'jpeg' ? resized.jpeg(jpeg) : resized.png()).toBuffer()
  return bytes.length < image.length ? bytes : image
}
