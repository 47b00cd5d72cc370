import { readFile } from 'node:fs/promises'
import { basename, extname, resolve } from 'node:path'
import { hashBytes } from '../engine/io/files/hash'
import { InputError } from '../shared/errors'
import { type Category, categoryOf } from '../shared/wardrobe/categories'
import type { ItemSource, Profile, WardrobeItem } from '../shared/wardrobe/records'
import type { ItemDetails } from '../shared/wardrobe/requests'
import { readItemFile } from './item-files'
import { changeProfile } from './readiness'
import type { Session } from './session'
import { newId, now, ownerOf, type Store, sameName } from './store/store'
import { colorNames } from './style/swatches'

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

export async function addItem(
  { store }: Session,
  { profile: wanted, path, approve, ...details }: NewItem,
): Promise<WardrobeItem> {
  const profile = store.profile(wanted)
  const name = details.name ?? basename(path, extname(path))
  const category = details.category ?? guessCategory(name) ?? 'top'
  const { png, glb, ...measures } = await readItemFile(store, profile, path, category)
  const source = glb && (await sourceAt(path))
  return store.transaction(() => {
    const blank: WardrobeItem = {
      item_id: newId('item'),
      ...ownerOf(profile),
      status: approve ? 'approved' : 'imported',
      name,
      brand: null,
      category,
      subcategory: null,
      colors: colorNames(measures.swatches),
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
      ...measures,
      source,
      created_at: now(),
    }
    return saveItem(store, withDetails(blank, details))
  })
}

export async function sourceAt(path: string): Promise<ItemSource> {
  return { path: resolve(path), sha256: hashBytes(await readFile(path)) }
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

/** Changes these fields alone, so that an edit which another thread made meanwhile is kept. */
export function changeItem(store: Store, item: WardrobeItem, changes: Partial<WardrobeItem>): WardrobeItem {
  return store.transaction(() =>
    saveItem(store, { ...item, ...store.find('wardrobe_items', item, item.item_id), ...changes }),
  )
}

/** By id, or by a name that only one item has: of those in the wardrobe, or with `isRemoved`, of the removed ones. */
export function findItem(store: Store, profile: Profile, wanted: string, isRemoved = false): WardrobeItem {
  const byId = store.find('wardrobe_items', profile, wanted)
  if (byId) return byId
  const named = store
    .all('wardrobe_items', profile)
    .filter((item) => (item.status === 'removed') === isRemoved && sameName(item.name, wanted))
  if (named.length === 1) return named[0]
  const kind = isRemoved ? 'removed item' : 'item'
  const message = `${profile.display_name} has ${named.length > 1 ? `several ${kind}s called` : `no ${kind}`} ${wanted}.`
  throw new InputError({
    message,
    fix: `See "garment wardrobe item list${isRemoved ? ' --removed' : ''}" for the ids.`,
  })
}

/** Before 0.3.0, a newer export removed a garment's item and added another. This finds the one that took its place. */
export function successorOf(item: WardrobeItem, items: WardrobeItem[]): WardrobeItem | undefined {
  if (item.status !== 'removed' || item.status_before_removal || !item.garment_ref || !item.source_store)
    return undefined
  return items.find(
    (other) =>
      other.status !== 'removed' && other.source_store === item.source_store && other.created_at >= item.created_at,
  )
}

/** A removed item keeps its record and its files, so that it can be put back and earlier looks can name it. */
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
    const before = item.status === 'removed' ? item.status_before_removal : item.status
    const next = status ?? item.status
    return saveItem(store, {
      ...withDetails(item, details),
      status: next,
      status_before_removal: next === 'removed' ? before : undefined,
    })
  })
}

/** Undoes a removal. */
export function restoreItem(session: Session, request: { profile?: string; itemId: string }): WardrobeItem {
  const item = findItem(session.store, session.store.profile(request.profile), request.itemId, true)
  if (item.status !== 'removed') return item
  return updateItem(session, { ...request, itemId: item.item_id, status: item.status_before_removal ?? 'imported' })
}
