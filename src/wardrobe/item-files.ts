/** What an item takes from its file: its picture, its garment, and what is measured of them. */
import type { Image } from '../engine/core/image/image'
import { InputError } from '../shared/errors'
import type { Category } from '../shared/wardrobe/categories'
import type { Profile, WardrobeItem } from '../shared/wardrobe/records'
import { readPhoto } from './intake/read-photo'
import { loadPicture, pngOf } from './pictures'
import type { Store } from './store/store'
import { swatchesOf } from './style/swatches'

type Measures = Required<Pick<WardrobeItem, 'swatches'>> & Pick<WardrobeItem, 'cut'>

export interface ItemFile extends Measures {
  png: Uint8Array
  glb?: Uint8Array
}

/** A character takes skinned GLBs, and a photo profile takes pictures. */
export async function readItemFile(
  store: Store,
  profile: Profile,
  path: string,
  category: Category,
): Promise<ItemFile> {
  const pictured = async (picture: Image, isRender?: boolean): Promise<ItemFile> => ({
    png: await pngOf(picture),
    swatches: swatchesOf(picture, { category, isRender }),
  })
  const isModel = /\.(glb|gltf|obj|fbx)$/i.test(path)
  if (isModel && profile.character) {
    const { importGarment, storedBody } = await import('./character/models')
    const { drawProduct } = await import('./character/product')
    const { cutOf } = await import('./character/cut')
    const body = await storedBody(store, profile, profile.character.body_ref)
    const { bytes, garment } = await importGarment(path, body)
    return { ...(await pictured(await drawProduct(body, garment), true)), glb: bytes, cut: cutOf(body, garment) }
  }
  if (isModel)
    throw new InputError({
      file: path,
      message: 'A photo profile wears pictures of garments, not models.',
      fix: 'Switch to a character profile.',
    })
  if (profile.character && category !== 'eyewear')
    throw new InputError({
      file: path,
      message: 'A character wears skinned GLBs, not pictures.',
      fix: 'Add the GLB that the export stage wrote.',
    })
  return pictured(await readPhoto(path))
}

/** Measures an item that was stored before 0.3.0, from what the store holds of it. */
export async function measureStored(store: Store, profile: Profile, item: WardrobeItem): Promise<Measures> {
  const picture = await loadPicture(store, profile, item.product_image_refs[0])
  const swatches = swatchesOf(picture, { category: item.category, isRender: item.garment_ref !== null })
  if (!item.garment_ref || !profile.character) return { swatches }
  const { storedBody, storedGarment } = await import('./character/models')
  const { cutOf } = await import('./character/cut')
  const { body_ref } = profile.character
  const garment = await storedGarment(store, profile, item.garment_ref, body_ref)
  return { swatches, cut: cutOf(await storedBody(store, profile, body_ref), garment) }
}
