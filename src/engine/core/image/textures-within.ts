import type { Texture } from '../../../shared/model'
import { replaceWithin } from '../replace-within'

/** A value with each texture in it replaced, in whatever slot or extension of whatever material it sits. */
export function replaceTextures<T>(value: T, replace: (texture: Texture) => object): T {
  return replaceWithin(value, (object) =>
    'mimeType' in object && object.bytes instanceof Uint8Array ? replace(object as unknown as Texture) : undefined,
  )
}

/** The distinct images of a value's textures. */
export function imagesWithin(value: unknown): Uint8Array[] {
  const images = new Set<Uint8Array>()
  replaceTextures(value, (texture) => {
    images.add(texture.bytes)
    return texture
  })
  return [...images]
}
