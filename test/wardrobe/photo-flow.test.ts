import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { addItem } from '../../src/wardrobe/items'
import { tryOnEyewear } from '../../src/wardrobe/loop/try-on'
import { createCharacterProfile, createPhotoProfile } from '../../src/wardrobe/profiles'
import { realServices } from '../../src/wardrobe/session'
import { Store } from '../../src/wardrobe/store/store'
import { dataPath, hasSharedData } from '../helpers/shared-data'
import { tempFolder } from '../helpers/temp-folder'

describe.skipIf(!hasSharedData)('a photo profile made of renders, with real perception', () => {
  it('goes from intake to verified eyewear', async () => {
    const folder = tempFolder()
    const store = new Store(folder)
    const session = { store, services: realServices() }
    const saved = (name, bytes) => {
      writeFileSync(join(folder, name), bytes)
      return join(folder, name)
    }
    const drawn = await createCharacterProfile(session, {
      name: 'Model',
      bodyPath: dataPath('bodies', 'Superhero_Female_FullBody.glb'),
    })
    const photoOf = (role) =>
      saved(`${role}.png`, store.file(drawn.profile, drawn.references.find((one) => one.role === role).storage_ref))
    const photos = Object.fromEntries(
      ['face_primary_1', 'face_primary_2', 'canonical_front'].map((role) => [role, photoOf(role)]),
    )
    const { profile, references } = await createPhotoProfile(session, { name: 'Photos', photos, hasNoEyewear: true })
    expect([references.flatMap((one) => one.quality_reasons), profile.reference_status]).toEqual([[], 'valid'])

    const glasses = await addItem(session, { path: dataPath('photos', 'garment-sunglasses.jpg'), approve: true })
    const [worn] = (await tryOnEyewear(session, { itemId: glasses.item_id })).views
    expect(worn.outfit).toMatchObject({ error: null, current_revision_id: expect.stringMatching(/./) })
  })
})
