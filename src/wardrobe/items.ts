import { basename, extname } from 'node:path'
import type { Image } from '../engine/core/image/image'
import { InputError } from '../shared/errors'
import { type Category, categoryOf } from '../shared/wardrobe/categories'
import { colorName, shadeOf } from '../shared/wardrobe/colors'
import type { Profile, WardrobeItem } from '../shared/wardrobe/records'
import type { ItemDetails } from '../shared/wardrobe/requests'
import { readPhoto } from './intake/read-photo'
import { colourAt } from './perception/colour'
import { findProduct } from './perception/product'
import { pixelsOf } from './perception/regions'
import { pngOf } from './pictures'
import { changeProfile } from './readiness'
import type { Session } from './session'
import { newId, now, ownerOf, type Store, sameName } from './store/store'

const LEAST_COLOR_SHARE = 0.15

interface NewItem extends ItemDetails {
  profile?: string
  path: string
  approve?: boolean
}

/** The last word that names a category: a "shirt dress" is a dress. */
export function guessCategory(...names: string[]): Category | undefined {
  return names
    .map((name) =>
      name
        .split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/)
        .map(categoryOf)
        .findLast(Boolean),
    )
    .find(Boolean)
}

/** A character takes skinned GLBs, and a photo profile takes pictures. */
export async function addItem(
  { store }: Session,
  { profile: wanted, path, approve, ...details }: NewItem,
): Promise<WardrobeItem> {
  const profile = store.profile(wanted)
  const name = details.name ?? basename(path, extname(path))
  const category = details.category ?? guessCategory(name) ?? 'top'
  const { picture, glb } = await readProduct(store, profile, path, category)
  const png = await pngOf(picture)
  return store.transaction(() => {
    const blank: WardrobeItem = {
      item_id: newId('item'),
      ...ownerOf(profile),
      status: approve ? 'approved' : 'imported',
      name,
      brand: null,
      category,
      subcategory: null,
      colors: mainColors(picture),
      material: null,
      fit: null,
      season: [],
      occasion: [],
      product_image_refs: [store.putFile(profile, png)],
      product_url: null,
      source_store: null,
      eyewear: { frame_type: null, frame_color: null, lens_type: null, lens_tint: null, dimensions: null },
      notes: null,
      garment_ref: glb ? store.putFile(profile, glb) : null,
      created_at: now(),
    }
    return saveItem(store, withDetails(blank, details))
  })
}

async function readProduct(
  store: Store,
  profile: Profile,
  path: string,
  category: Category,
): Promise<{ picture: Image; glb?: Uint8Array }> {
  const isModel = /\.(glb|gltf|obj|fbx)$/i.test(path)
  if (isModel && profile.character) {
    const { importGarment, storedBody } = await import('./character/models')
    const { drawProduct } = await import('./character/product')
    const body = await storedBody(store, profile, profile.character.body_ref)
    const { bytes, garment } = await importGarment(path, body)
    return { picture: await drawProduct(body, garment), glb: bytes }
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
  return { picture: await readPhoto(path) }
}

function withDetails(item: WardrobeItem, details: ItemDetails): WardrobeItem {
  const given = Object.entries(details).filter(([, value]) => value !== undefined)
  const known = (target: object): object => Object.fromEntries(given.filter(([key]) => key in target))
  const { frame_width_mm } = details
  const eyewear = { ...item.eyewear, ...known(item.eyewear), ...(frame_width_mm && { dimensions: { frame_width_mm } }) }
  return { ...item, ...known(item), eyewear }
}

function saveItem(store: Store, item: WardrobeItem): WardrobeItem {
  changeProfile(store, item, () => void store.put('wardrobe_items', item))
  return item
}

/** By id, or by a name that only one item has. */
export function findItem(store: Store, profile: Profile, wanted: string): WardrobeItem {
  const byId = store.find('wardrobe_items', profile, wanted)
  if (byId) return byId
  const named = store
    .all('wardrobe_items', profile)
    .filter((item) => item.status !== 'removed' && sameName(item.name, wanted))
  if (named.length === 1) return named[0]
  const message = `${profile.display_name} has ${named.length > 1 ? 'several items called' : 'no item'} ${wanted}.`
  throw new InputError({ message, fix: 'See "garment wardrobe item list" for the ids.' })
}

/** A removed item keeps its record, since earlier looks name it. */
export function updateItem(
  { store }: Session,
  {
    profile,
    itemId,
    status,
    ...details
  }: ItemDetails & { profile?: string; itemId: string; status?: WardrobeItem['status'] },
): WardrobeItem {
  return store.transaction(() => {
    const item = findItem(store, store.profile(profile), itemId)
    return saveItem(store, { ...withDetails(item, details), status: status ?? item.status })
  })
}

/** The commonest colours of the garment, leaving out the ground that it is shown on. */
function mainColors(picture: Image): string[] {
  const { raster, mask } = findProduct(picture)
  const names = pixelsOf(mask).map((pixel) => colorName(shadeOf(...colourAt(raster, pixel))))
  const counts = new Map<string, number>()
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1)
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .filter(([, count], rank) => rank === 0 || (rank < 3 && count >= LEAST_COLOR_SHARE * names.length))
    .map(([name]) => name)
}
