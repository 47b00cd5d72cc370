/** A character's items follow the files that they came from, so a try-on shows the latest export. */
import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { InputError, toProblem } from '../shared/errors'
import type { ItemSource, Profile, WardrobeItem } from '../shared/wardrobe/records'
import { measureStored, readItemFile } from './item-files'
import { changeItem, sourceAt } from './items'
import type { Session } from './session'
import { now, type Store } from './store/store'
import { colorNames } from './style/swatches'

/** Brings every item of the profile up to date with its source. One whose file cannot be worn stays as it is. */
export async function refreshItems({ store, signal }: Session, request: { profile?: string }): Promise<void> {
  const profile = store.profile(request.profile)
  for (const item of store.all('wardrobe_items', profile)) {
    signal?.throwIfAborted()
    if (!item.source || item.status === 'removed') continue
    await currentItem(store, profile, item).catch((error) => {
      // A try-on of the item says what is wrong with it.
      if (!(error instanceof InputError)) throw error
    })
  }
}

/** The item as it should be worn now. If its file has gone, the wardrobe's own copy is worn. */
export async function currentItem(store: Store, profile: Profile, stored: WardrobeItem): Promise<WardrobeItem> {
  let item = stored.swatches ? stored : changeItem(store, stored, await measureStored(store, profile, stored))
  if (!item.source) return item
  const { garment } = item.source
  const exported = garment && (await (await import('./workspace/exports')).slotExport(garment))
  const source = { ...item.source, path: exported?.path ?? item.source.path }
  // A config that is broken or gone no longer vouches for the export.
  if (garment && !isDeepStrictEqual(exported?.qc, item.qc)) item = changeItem(store, item, { qc: exported?.qc })
  return existsSync(source.path) ? takeFrom(store, profile, item, source) : item
}

/** Has the item follow `source`. It keeps its id, its details, and its colours if the user chose them. */
export async function takeFrom(
  store: Store,
  profile: Profile,
  item: WardrobeItem,
  given: Omit<ItemSource, 'sha256'>,
): Promise<WardrobeItem> {
  const source = { ...item.source, ...given, ...(await sourceAt(given.path)) }
  if (source.sha256 === (item.source?.sha256 ?? item.garment_ref))
    return isDeepStrictEqual(source, item.source) ? item : changeItem(store, item, { source })
  const { png, glb, ...measures } = await readItemFile(store, profile, source.path, item.category).catch((error) => {
    const problem = toProblem(error)
    const message = `The file of ${item.name} has changed, and cannot be worn. ${problem.message}`
    throw new InputError({ ...problem, file: source.path, message })
  })
  const hasMeasuredColors = item.swatches && colorNames(item.swatches).join() === item.colors.join()
  return store.transaction(() => {
    const replaced = changeItem(store, item, {
      ...measures,
      ...(hasMeasuredColors && { colors: colorNames(measures.swatches) }),
      product_image_refs: [store.putFile(profile, png)],
      garment_ref: glb ? store.putFile(profile, glb) : null,
      source: { ...source, replaced_at: now() },
    })
    store.removeUnusedFiles(profile, [...item.product_image_refs, ...(item.garment_ref ? [item.garment_ref] : [])])
    return replaced
  })
}
