/** Pictures on their way into and out of the store. */

import type { Image } from '../engine/core/image/image'
import { loadSharp } from '../engine/core/image/load-sharp'
import { readImage } from '../engine/io/image/read-image'
import { InputError } from '../shared/errors'
import type { Owned, StorageRef } from '../shared/wardrobe/records'
import type { ImageRequest } from '../shared/wardrobe/requests'
import type { Mask } from './ports'
import type { Session } from './session'
import type { Store } from './store/store'

/** A lossless PNG of the pixels alone, so no metadata outlives the import. A mask becomes a grey one. */
export async function pngOf({ width, height, data }: Image | Mask): Promise<Uint8Array> {
  const channels = data.length === width * height ? 1 : 4
  const image = (await loadSharp())(data, { raw: { width, height, channels } })
  if (channels === 1) image.toColourspace('b-w')
  return (await image.png({ compressionLevel: 2 }).toUint8Array()).data
}

export function loadPicture(store: Store, owner: Owned, ref: StorageRef): Promise<Image> {
  return readImage(store.file(owner, ref))
}

export async function loadMask(store: Store, owner: Owned, ref: StorageRef): Promise<Mask> {
  const { width, height, data } = await loadPicture(store, owner, ref)
  return { width, height, data: new Uint8Array(width * height).map((_, pixel) => data[pixel * 4]) }
}

/** The one door through which a picture leaves the store, for the screen or for a file. */
export async function shownImage(
  { store }: Session,
  { profile, kind, id, maxSide }: ImageRequest,
): Promise<Uint8Array> {
  const owner = store.profile(profile)
  const ref = shownRef(store, owner, kind, id)
  if (!ref) throw new InputError({ message: 'That image is withheld, or does not exist.' })
  const bytes = store.file(owner, ref)
  return maxSide ? pngOf(await readImage(bytes, { maxSide })) : bytes
}

function shownRef(store: Store, owner: Owned, kind: ImageRequest['kind'], id: string): StorageRef | undefined {
  if (kind === 'reference') return store.find('image_references', owner, id)?.storage_ref
  if (kind === 'item') return store.find('wardrobe_items', owner, id)?.product_image_refs[0]
  const revision = store.find('outfit_revisions', owner, id)
  return revision?.render_status === 'render_allowed' ? revision.image_ref : undefined
}
