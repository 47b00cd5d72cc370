/** The ways in which things get into the wardrobe. */
import type { ImageReference, PrimaryRole, Profile } from '../../shared/wardrobe/records'
import { remember } from '../state/settings'
import { shellClient } from '../state/workspace'
import { tryOn } from './dressing'
import { showItemDialog } from './item-dialog'
import { change, toggleWorn, useWardrobe, wardrobeClient } from './store'

const PICTURES = ['jpg', 'jpeg', 'png', 'webp', 'avif', 'tif', 'tiff', 'heic']

/** Adds a garment's export, puts it on with whatever else is chosen, and shows the result. */
export async function tryGarmentOn(configPath: string): Promise<void> {
  const items = await change(wardrobeClient.addGarment({ configPath }))
  remember('view', 'wardrobe')
  for (const item of items) if (!useWardrobe.getState().wornIds.includes(item.item_id)) toggleWorn(item)
  // One click never sends anything to a paid service.
  useWardrobe.setState({ editor: undefined })
  await tryOn(items[0].profile_id)
}

export async function importItem({ profile_id, kind }: Profile): Promise<void> {
  const extensions = kind === 'character' ? ['glb', 'gltf'] : PICTURES
  const path = await shellClient.pick({
    kind: 'file',
    title: kind === 'character' ? 'Choose a skinned garment' : 'Choose a picture of a garment',
    extensions,
  })
  if (path) showItemDialog(await change(wardrobeClient.addItem({ profile: profile_id, path })))
}

export const pickPicture = (title: string): Promise<string | undefined> =>
  shellClient.pick({ kind: 'file', title, extensions: PICTURES })

export async function importReference({ profile_id }: Profile, role: PrimaryRole): Promise<ImageReference | undefined> {
  const path = await pickPicture('Choose a photo')
  return path ? change(wardrobeClient.addReference({ profile: profile_id, role, path })) : undefined
}
